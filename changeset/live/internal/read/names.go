package read

import (
	"slices"
	"strconv"
	"strings"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/normalize"
)

// Names is a set of names.
type Names = map[normalize.Name]bool

// NamesOf returns the names of keys.
func NamesOf(keys ...[]normalize.Key) Names {
	names := Names{}
	for _, list := range keys {
		for _, key := range list {
			names[key.Name] = true
		}
	}
	return names
}

// NamesChanged returns the names of steps.
func NamesChanged(steps []plan.Step) Names {
	names := make(Names, len(steps))
	for _, step := range steps {
		names[step.Key.Name] = true
	}
	return names
}

// ParseNames returns the names in texts, or the error of the first that is invalid.
func ParseNames(texts []string) (Names, error) {
	names := make(Names, len(texts))
	for _, text := range texts {
		name, err := normalize.ParseName(text)
		if err != nil {
			return nil, err
		}
		names[name] = true
	}
	return names, nil
}

// parseName returns the zero Name for text that is not a valid name.
func parseName(text string) normalize.Name {
	name, _ := normalize.ParseName(text)
	return name
}

// sortKey returns what Route 53 sorts names by: the labels reversed, each with a dot after
// it. Given a key, it returns the name.
func sortKey(listedName string) string {
	labels := strings.SplitAfter(listedName, ".")
	slices.Reverse(labels)
	return strings.Join(labels, "")
}

// A sortedName is a name with its sort key. The zero sortedName comes before all others.
type sortedName struct {
	name normalize.Name
	key  string
}

func sorted(name normalize.Name) sortedName { return sortedName{name, sortKey(name.String())} }

func (n sortedName) compare(other sortedName) int { return strings.Compare(n.key, other.key) }

// isSurelyBefore reports whether Route 53 lists n before other. AWS does not say whether an
// escape such as \052 sorts as it is written or as the byte that it means, so both must agree.
func (n sortedName) isSurelyBefore(other sortedName) bool {
	return n.key < other.key && unescape(n.key) < unescape(other.key)
}

func unescape(key string) string {
	if !strings.Contains(key, `\`) {
		return key
	}
	// A listed name has only octal escapes, which Go reads as Route 53 does.
	bytes, _ := strconv.Unquote(`"` + key + `"`)
	return bytes
}
