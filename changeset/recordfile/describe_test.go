package recordfile_test

import (
	"strings"
	"testing"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

func TestDescribe(t *testing.T) {
	sets := []set{zt.Weighted(zt.A("www", 1), "a", 1), zt.Weighted(zt.A("WWW", 2), "b", 1), {}}
	describe := recordfile.Describe(sets, []recordfile.Position{{File: "a.yaml", Line: 1}, {File: "b.yaml", Line: 7}, {File: "b.yaml", Line: 9}})
	for _, c := range []struct {
		why   string
		index int
		key   normalize.Key
		want  string
	}{
		{"an index decides", 2, normalize.Key{}, "b.yaml:9: cause"},
		{"a warning has only a key", -1, zt.Key(sets[1]), "b.yaml:7: www.example.com. A 'b': cause"},
		{"a group is at its first member", -1, zt.Key(zt.A("www", 1)), "a.yaml:1: www.example.com. A: cause"},
		{"a set that only the zone has", -1, zt.Key(zt.A("old", 1)), "old.example.com. A: cause"},
		{"the whole plan is not the nameless set", -1, normalize.Key{}, "cause"},
		{"an index in another list", 3, normalize.Key{}, "cause"},
	} {
		got := describe(&changeset.Problem{Rule: "rule", Index: c.index, Key: c.key, Cause: "cause"})
		if got != c.want+" [rule]" {
			t.Errorf("%s: got %q", c.why, got)
		}
	}
}

func TestEveryNameIsAnotherZones(t *testing.T) {
	const cause = "the file is for another zone: neither www.example.org. nor"
	for _, text := range []string{
		"www.example.org. 60 A 192.0.2.1\nexample.org. 60 A 192.0.2.1",
		"- {Name: www.example.org, Type: A}\n- {Name: db.corp.internal., Type: A}",
	} {
		_, err := read("stdin", text)
		wantOnlyError(t, err, "stdin", 1, cause)
	}
	const batch = "Changes:\n- {Action: CREATE, ResourceRecordSet: {Name: www.example.org, Type: A}}"
	_, err := recordfile.LoadChanges(strings.NewReader(batch), "stdin", recordfile.Origin("example.com"))
	wantOnlyError(t, err, "stdin", 2, cause)

	// The planner has better words for each of these.
	for _, other := range []string{"www.example.com", "www", "'@'", "s1._domainkey", "a..b"} {
		load(t, "stdin", "- {Name: www.example.org, Type: A}\n- {Name: "+other+", Type: A}")
	}
}
