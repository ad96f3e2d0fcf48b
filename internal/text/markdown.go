package text

import "strings"

// CodeSpan returns s as inline code in Markdown. It applies Escape, so the result is one line.
func CodeSpan(s string) string {
	ticks := backticks(1, s)
	return ticks + " " + Escape(s) + " " + ticks
}

// CodeBlock returns body as a fenced code block in Markdown, ending in a newline. Nothing in
// body can close the block. The language may be empty. The caller applies Escape to each line.
func CodeBlock(language, body string) string {
	fence := backticks(3, body)
	return fence + language + "\n" + strings.TrimSuffix(body, "\n") + "\n" + fence + "\n"
}

// backticks returns at least n backticks, and more than the longest run of them in s.
func backticks(n int, s string) string {
	run := 0
	for i := range len(s) {
		run++
		if s[i] != '`' {
			run = 0
		}
		n = max(n, run+1)
	}
	return strings.Repeat("`", n)
}
