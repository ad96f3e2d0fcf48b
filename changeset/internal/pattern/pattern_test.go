package pattern

import (
	"slices"
	"strings"
	"testing"

	st "github.com/r53plan/r53plan/changeset/internal/stagetest"
)

func TestMatches(t *testing.T) {
	names := []string{"@", "www", "a.www", "_dmarc", "*", "h2", `a\056www`, "bücher", "www.example.net."}
	cases := []struct{ why, pattern, want string }{
		{"relative", "WWW", "www"},
		{"absolute", "www.example.com.", "www"},
		{"the apex", "@", "@"},
		{"a star spans dots", "a*w", `a.www a\056www`},
		{"and may be nothing", "w**ww", "www"},
		{"an escaped dot is no dot", "*.www", "a.www"},
		{"an escape's digits are not text", "*2", "h2"},
		{"an escaped star is itself", `\052`, "*"},
		{"Unicode", "Bücher", "bücher"},
		{"another zone's name has no relative form", "*.net", "www.example.net."},
	}
	var patterns []Pattern
	for _, c := range cases {
		p, err := Parse(c.pattern)
		if err != nil {
			t.Fatal(err)
		}
		patterns = append(patterns, p)
	}
	set := NewSet(patterns) // one set, so that the patterns share its states
	for i, c := range cases {
		got := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return !slices.Contains(set.AppendMatches(nil, st.Name(name), st.Name("@")), i)
		})
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: %s matches %v", c.why, c.pattern, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for pattern, want := range map[string]string{
		"'_*'": "quote", "_%": "SQL", "^www": "regular expression", "a,b": "list", "bü*": "Unicode", "a..b": "empty label", "": "empty",
	} {
		if _, err := Parse(pattern); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", pattern, err, want)
		}
	}
}
