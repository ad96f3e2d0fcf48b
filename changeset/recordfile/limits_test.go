package recordfile_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/r53plan/r53plan/changeset/recordfile"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

type endlessSpaces struct{}

func (endlessSpaces) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = ' '
	}
	return len(p), nil
}

func TestRejectsOver128MiB(t *testing.T) {
	path := filepath.Join(t.TempDir(), "big.json")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, 128<<20+1)); err != nil {
		t.Fatal(err)
	}
	_, err := recordfile.ReadFile(path)
	wantError(t, err, path, 0, "128 MiB")

	_, err = recordfile.Read(endlessSpaces{}, "stdin")
	wantError(t, err, "stdin", 0, "128 MiB")
}

// oversized are files that would cost far more than their size to read or to plan.
func oversized() map[string]rejection {
	list := func(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }
	return map[string]rejection{
		"generate.zone": {"$GENERATE 1-65536 h$ TXT " + strings.Repeat("$-", 1000), 1, "or 16 MiB in all"},
		"widths.zone":   {"$GENERATE 1-65536 h$ TXT " + strings.Repeat("${0,99}", 5), 1, "or 16 MiB in all"},
		"template.zone": {"$GENERATE 1-2 h$ TXT " + strings.Repeat("x", 5000), 1, "limit of 4096 bytes"},
		"fields.zone":   {"a TXT " + strings.Repeat(`"" `, 5000), 1, "more than 4096 fields"},
		"data.zone":     {"a TXT " + strings.Repeat("x", 300_000), 1, "limit of 256 KiB"},
		"values.zone":   {strings.Repeat("a NS b\n", 500_001), 500_001, "more values than the limit of 500000"},
		"aliases.yaml":  {"[&s {Name: a, Type: A, ResourceRecords: " + list("x", 4000) + "}, " + list("*s", 3600)[1:], 1, "expand too far"},
		"sets.yaml":     {list("{}", 1_000_000), 0, "limit of 1500000 keys"},
		"sets.json":     {list("{}", 1_000_000), 1, "more record sets than the limit of 250000"},
		"values.json":   {`[{"ResourceRecords": ` + list("1", 500_001) + "}]", 1, "more values than the limit"},
	}
}

func TestRejectsOversizedInput(t *testing.T) {
	for name, r := range oversized() {
		_, err := read(name, r.text)
		wantOnlyError(t, err, name, r.line, r.cause)
	}
}

func TestAdmits100000Sets(t *testing.T) {
	if testing.Short() {
		t.Skip("takes some seconds")
	}
	for _, format := range formats {
		sets := ordinarySets(format, 100_000)
		if got, err := read("stdin", written(t, format, sets...)); len(got) != len(sets) {
			t.Errorf("%s: got %d sets, %v", format, len(got), err)
		}
	}
}

// ordinarySets returns a mixed zone of n sets that the format can hold.
func ordinarySets(format recordfile.Format, n int) []set {
	sets := zt.Mixed(n)
	for i, s := range sets {
		if format == recordfile.ZoneFile && (s.AliasTarget != nil || s.SetIdentifier != nil) {
			sets[i] = zt.A(fmt.Sprint("plain", i), 1, 2)
		}
	}
	return sets
}
