"""Result tables in; figures, formatted tables and quoted numbers out."""
