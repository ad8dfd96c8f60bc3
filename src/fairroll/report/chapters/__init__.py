"""The figures, tables and findings of each chapter, a module apiece."""
