"""What every package uses: findings, reports, files, text, Markdown, languages and parallel work."""
