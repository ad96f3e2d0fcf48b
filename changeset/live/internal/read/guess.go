package read

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/internal/rrset"
)

// This file guesses where to start further requests in a zone whose page boundaries are not
// known. It reads sort keys as numbers and extrapolates from the pages that have been read:
// after a page from h00000 to h00299, it may start others at h01200 and h02100.

// guesses returns starting points in the parts of the zone that no page has reached. Size is
// the number of record sets in the zone, or 0.
func (l *lister) guesses(apex sortedName, size int) []service.Position {
	unjoined := l.unjoined()
	allowed := min(l.affordableGuesses(size), atOnce-len(unjoined))
	if allowed <= 0 {
		return nil
	}
	pages := slices.SortedFunc(slices.Values(l.pages), func(a, b page) int {
		return strings.Compare(sortKey(a.from.Name), sortKey(b.from.Name))
	})
	var guesses []guess
	for i, p := range pages {
		if !slices.Contains(unjoined, p) || len(p.Sets) == 0 {
			continue
		}
		g := gap{before: keysBefore(p), earlier: keysBefore(pages[max(i-1, 0)])[0], end: apex.key + "\xff"}
		if i+1 < len(pages) {
			g.end = sortKey(pages[i+1].from.Name)
		}
		branch := g.branch()
		if len(branch) > len(apex.key) {
			// The next branch starts a sequence of its own. "0" is the first plain character after a dot.
			guesses = append(guesses, g.at(strings.TrimSuffix(branch, ".")+"0", math.Inf(1))...)
		}
		guesses = append(guesses, g.extrapolate(apex)...)
	}
	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Compare(b.worth, a.worth) })

	var starts []service.Position
	for _, g := range guesses[:min(len(guesses), allowed)] {
		starts = append(starts, service.Position{Name: g.name.name.String()})
	}
	return starts
}

// affordableGuesses keeps the requests within about one and a half times those of a plain
// read. A guess wastes the part of a page that runs into it, or a whole request if it finds
// nothing new.
func (l *lister) affordableGuesses(size int) int {
	const wastePerGuess = 0.8
	// A small zone gains nothing. One of unknown size may be large, so it starts sooner.
	fewestPages := 3
	if size > l.sets {
		fewestPages = 6
	}
	pages := pagesFor(max(size, l.sets+1))
	if pages < fewestPages {
		return 0
	}
	wasted := float64(l.requests) - float64(l.sets)/service.PageSize
	return int((float64(pages)/2 - wasted) / wastePerGuess)
}

// keysBefore returns the sort keys of the second half of a page, and that of its next
// position. The first half says less of what follows.
func keysBefore(p page) []string {
	var keys []string
	for _, set := range p.Sets[len(p.Sets)/2:] {
		keys = append(keys, sortKey(rrset.Get(set.Name)))
	}
	return append(keys, sortKey(p.Next.Name))
}

// A gap is a part of the zone that has not been read, in terms of sort keys.
type gap struct {
	before  []string // consecutive keys that lead up to the gap; the last is its start
	earlier string   // a key on the page before those, however far back that is
	end     string
}

func (g gap) start() string { return g.before[len(g.before)-1] }

// A guess is a name to start a request at.
type guess struct {
	name  sortedName
	worth float64 // about how many pages it takes off the longest sequence of requests
}

// at returns the guess at a key, unless that gives no valid name in the gap.
func (g gap) at(key string, worth float64) []guess {
	key, _, _ = strings.Cut(key, "..")
	name := sorted(parseName(sortKey(strings.TrimSuffix(key, ".") + ".")))
	if name.key <= g.start() || name.key >= g.end {
		return nil
	}
	return []guess{{name, worth}}
}

// branch returns the key of the smallest subtree that holds all the keys before the gap.
func (g gap) branch() string {
	shared := g.start()[:sharedLength(g.before[0], g.start())]
	return shared[:strings.LastIndexByte(shared, '.')+1]
}

// extrapolate makes up to two guesses, each at least a page and a half from its neighbours.
// Their distance grows with that of the earlier guesses, so a large zone is crossed quickly.
func (g gap) extrapolate(apex sortedName) []guess {
	const leastPages, usualPages, mostParts = 1.5, 3.0, 3.0
	if !strings.HasPrefix(g.earlier, g.branch()) {
		g.earlier = g.before[0] // The distance from another branch says nothing of this one.
	}
	s := newScale(g, len(apex.key))
	start := s.value(g.start())
	perPage := (start - s.value(g.before[0])) * service.PageSize / float64(len(g.before)-1)
	if perPage <= 0 {
		return nil
	}
	width := s.value(g.end) - start
	parts := min(math.Floor(width/perPage/leastPages), mostParts)
	step := min(max(usualPages*perPage, start-s.value(g.earlier)), width/parts)

	var guesses []guess
	for n := 1.0; n < parts; n++ {
		guesses = append(guesses, g.at(s.key(start+n*step), step/perPage/(n*n))...)
	}
	return guesses
}

func sharedLength(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// A scale maps the keys that have a prefix to numbers from 0 to 1. Each of the next few
// characters is a digit, in a base of its own: the characters that can stand at its place.
type scale struct {
	prefix    string
	alphabets [][]byte // sorted, and never empty
}

// newScale returns a scale around the first character that varies in the keys before a gap.
// It never changes the first fixed characters.
func newScale(g gap, fixed int) scale {
	const charsBefore, charsAfter = 2, 3
	start := g.start()
	varying := sharedLength(g.before[0], start)
	first := max(min(varying-charsBefore, sharedLength(g.earlier, start)-1), fixed)
	s := scale{prefix: start[:min(first, len(start))]}
	for place := len(s.prefix); place <= varying+charsAfter; place++ {
		alphabet := charsAt(g.before, place)
		if alphabet == "" {
			break
		}
		if place <= varying {
			alphabet += classOf(alphabet, charsAt(g.before, varying+1))
		}
		s.alphabets = append(s.alphabets, slices.Compact(slices.Sorted(slices.Values([]byte(alphabet)))))
	}
	return s
}

func charsAt(keys []string, place int) string {
	var chars []byte
	for _, key := range keys {
		if place < len(key) {
			chars = append(chars, key[place])
		}
	}
	return string(chars)
}

// classOf returns what else can stand at a leading place, which has shown only a few of its
// characters so far. Following has those of a place that has shown many.
func classOf(seen, following string) string {
	const digits, letters, hex = "0123456789", "abcdefghijklmnopqrstuvwxyz", "0123456789abcdef"
	hasDigits, hasLetters := strings.ContainsAny(seen, digits), strings.ContainsAny(seen, letters)
	switch {
	case strings.Trim(seen+following, hex) == "" && strings.ContainsAny(following, digits) && strings.ContainsAny(following, letters):
		return hex
	case hasDigits && hasLetters:
		return digits + letters
	case hasDigits:
		return digits
	case hasLetters:
		return letters
	}
	return ""
}

func (s scale) value(key string) float64 {
	if key <= s.prefix {
		return 0
	}
	rest, ok := strings.CutPrefix(key, s.prefix)
	if !ok {
		return 1
	}
	value, unit := 0.0, 1.0
	for place, alphabet := range s.alphabets[:min(len(rest), len(s.alphabets))] {
		digit, found := slices.BinarySearch(alphabet, rest[place])
		unit /= float64(len(alphabet))
		value += float64(digit) * unit
		if !found {
			break
		}
	}
	return value
}

func (s scale) key(value float64) string {
	key := []byte(s.prefix)
	for _, alphabet := range s.alphabets {
		digit, fraction := math.Modf(value * float64(len(alphabet)))
		key = append(key, alphabet[min(int(digit), len(alphabet)-1)])
		value = fraction
	}
	return string(key)
}
