package live_test

import (
	"errors"
	"flag"
	"log"
	"testing"
)

// TestMain makes the properties seeded and sized for CI. -rapid.checks and -rapid.seed
// override that.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.checks", "60"), flag.Set("rapid.seed", "53"), flag.Set("rapid.nofailfile", "true")); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
