package rule

import (
	"os"
	"regexp"
	"slices"
	"testing"
)

func idsIn(t *testing.T, file, pattern string) (ids []string) {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(data), -1) {
		ids = append(ids, match[1])
	}
	slices.Sort(ids)
	return ids
}

func TestEveryRuleIsDocumented(t *testing.T) {
	declared, documented := idsIn(t, "rule.go", `= "(.+)"`), idsIn(t, "../../docs/rules.md", "(?m)^\\| `([a-z-]+)` \\|")
	if len(declared) == 0 || !slices.Equal(declared, documented) {
		t.Errorf("declared:   %v\ndocumented: %v", declared, documented)
	}
}
