"""What every other part uses: errors, wording, array types and limits."""
