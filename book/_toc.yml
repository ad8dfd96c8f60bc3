format: jb-book
root: index
parts:
  - caption: More dice
    chapters:
      - file: three-d6
      - file: snakes-and-ladders
      - file: snakes-boards
      - file: narrative-dice
      - file: mechanics
  - caption: Appendices
    chapters:
      - file: library
      - file: api
      - file: glossary
      - file: bibliography
