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
	if err := errors.Join(flag.Set("rapid.checks", "2000"), flag.Set("rapid.seed", "53"), flag.Set("rapid.nofailfile", "true")); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// dice draws through rapid, so that a failure shrinks towards zeros.
type dice struct{ *rapid.T }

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
