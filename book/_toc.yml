format: jb-book
root: index
parts:
  - caption: More dice
    chapters:
      - file: three-d6
      - file: narrative-dice
  - caption: Appendices
    chapters:
      - file: glossary
      - file: bibliography
