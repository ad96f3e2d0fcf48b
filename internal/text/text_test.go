package text_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/r53plan/r53plan/internal/text"
)

func TestShellReadsBackWhatWasQuoted(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh")
	}
	for _, s := range []string{"", "plan.json", "a b", "it's", "$HOME `x` \\ *", "~", "a\nb\n", "\x1b[31m", "\u202e", "\xff", "é\ufffd"} {
		for _, word := range []string{text.ShellWord(s), text.ShellQuote(s)} {
			out, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '[%s]' "+word).Output()
			if err != nil || string(out) != "["+s+"]" {
				t.Errorf("%s gives %q, %v; want %q", word, out, err, s)
			}
			if line := strings.ReplaceAll(word, "\n", ""); text.Escape(line) != line {
				t.Errorf("%q is not safe for a terminal", word)
			}
		}
	}
}

func TestFormatting(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{text.ShellWord("zones/a.json"), "zones/a.json"},
		{text.ShellQuote("zones/a.json"), "'zones/a.json'"},
		{text.Count(1, "batch", "batches"), "1 batch"},
		{text.Count(0, "batch", "batches"), "0 batches"},
		{text.CodeSpan("a``b\n"), "``` a``b\\n ```"},
		{text.CodeBlock("diff", "+ a\n"), "```diff\n+ a\n```\n"},
		{text.CodeBlock("", "```"), "````\n```\n````\n"},
		{string(text.EscapeJSON([]byte("\"\u202eé\x7f\""))), `"\u202eé\u007f"`},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
