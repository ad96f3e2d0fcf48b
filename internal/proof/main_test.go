package proof

import (
	"errors"
	"flag"
	"log"
	"math/rand"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// TestMain makes the run seeded and sized for CI. -rapid.checks and -rapid.seed
// override that.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.checks", "1000"), flag.Set("rapid.seed", "53"), flag.Set("rapid.nofailfile", "true")); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// dice draws through rapid, so that a failure shrinks towards zeros.
type dice struct {
	*rapid.T
	seen map[string]bool // the kinds of case that this trial is
}

// count notes that the trial is of a kind.
func (d dice) count(kind string) { d.seen[kind] = true }

func (d dice) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

// shares has the least percentage of trials that must be of each kind. Without them, a
// property could pass because its trials never get far enough to test it.
type shares map[string]float64

func check(t *testing.T, least shares, property func(dice)) {
	const enough = 500 // trials, for the shares to mean something
	trials, counts := 0, map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		d := dice{t, map[string]bool{}}
		property(d)
		trials++
		for kind := range d.seen {
			counts[kind]++
		}
	})
	t.Logf("%d trials: %v", trials, counts)
	if t.Failed() || trials < enough {
		return
	}
	for kind, percent := range least {
		if float64(counts[kind])*100 < percent*float64(trials) {
			t.Errorf("only %d of %d trials are %q, which is under %v%%", counts[kind], trials, kind, percent)
		}
	}
}

var rolls = rapid.Uint16()

// roll returns a number below n. Rapid favours small numbers, so they are scattered.
func (d dice) roll(n int) int { return int(uint32(rolls.Draw(d.T, ""))*2654435761>>12) % n }

func (d dice) oneIn(n int) bool { return d.roll(n) == n-1 }

func pick[T any](d dice, from ...T) T { return from[d.roll(len(from))] }

func shuffled[T any](d dice, s []T) []T {
	s = slices.Clone(s)
	rand.New(rand.NewSource(int64(d.roll(1000)))).Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
	return s
}
