package schedule

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	st "github.com/r53plan/r53plan/changeset/internal/stagetest"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

type sets = []zt.Set

func a(name string) zt.Set        { return zt.A(name, 1) }
func mx(name, host string) zt.Set { return zt.Plain(name, "MX", "1 "+zt.Full(host)) }

var ns = zt.Plain("sub", "NS", "ns.example.net.")

// unitsOf returns the names of each unit in their order, as "a b | c", with "!" before a
// unit that needs another.
func unitsOf(v *zone.View, s Schedule) string {
	names := make([]string, v.Changed())
	for n := range v.Changed() {
		place := s.Place(n)
		if names[place.Unit] == "" && !place.Free {
			names[place.Unit] = "!"
		}
		names[place.Unit] += st.Short(v.Name(n)) + " "
	}
	return strings.TrimSpace(strings.Join(slices.DeleteFunc(names, func(s string) bool { return s == "" }), "| "))
}

func TestUnits(t *testing.T) {
	for _, c := range []struct {
		why                string
		stays, goes, comes sets
		occlusion          bool
		want               string
	}{
		{why: "unrelated names are free, and removals last", goes: sets{a("a")}, comes: sets{a("z")}, want: "z | a"},
		{why: "ready first", comes: sets{zt.CNAME("a", "z"), a("z")}, want: "z | !a"},
		{why: "gone last", goes: sets{zt.CNAME("z", "a"), a("a")}, want: "z | !a"},
		{why: "new values hold nothing up", goes: sets{a("z")}, comes: sets{zt.CNAME("a", "z"), zt.A("z", 2)}, want: "z | a"},
		{why: "a cycle is one unit", goes: sets{zt.Alias("a", "A", "z"), a("z")}, comes: sets{zt.Alias("a", "MX", "z"), mx("z", "x.net.")}, want: "a z"},
		{why: "a host moves", goes: sets{mx("m", "a"), a("a")}, comes: sets{mx("m", "z"), a("z")}, want: "z | !m | !a"},
		{why: "a host behind what stays", stays: sets{mx("m", "z")}, comes: sets{zt.CNAME("a", "m"), a("z")}, want: "z | !a"},
		{why: "but not one that keeps an address", stays: sets{mx("m", "host"), mx("n", "host")},
			goes: sets{zt.CNAME("c", "m"), zt.CNAME("host", "x.net.")}, comes: sets{zt.CNAME("c", "n"), a("host")}, want: "host | c"},
		{why: "values that mend a dead end", stays: sets{a("host")}, goes: sets{mx("z", "gone")}, comes: sets{zt.CNAME("a", "z"), mx("z", "host")}, want: "z | !a"},
		{why: "a target that a wildcard will answer for", goes: sets{a("x.t")}, comes: sets{zt.CNAME("c", "t"), a("*")}, want: "* | !x.t | !c"},
		{why: "a branch", stays: sets{a("*")}, comes: sets{a("a.b"), a("c.b")}, want: "a.b c.b"},
		{why: "a target that a delegation will answer for", comes: sets{zt.CNAME("a", "x.sub"), ns}, want: "sub | !a"},
		{why: "a delegation and what it replaces", goes: sets{a("x.sub")}, comes: sets{ns}, want: "sub x.sub"},
		{why: "glue goes after the servers change", stays: sets{zt.Plain("a.sub", "TXT", `"t"`)},
			goes: sets{zt.Plain("sub", "NS", "a.sub.example.com."), a("a.sub")}, comes: sets{ns}, want: "sub | !a.sub"},
		{why: "glue that changes with its delegation", goes: sets{zt.Plain("sub", "NS", "a.sub.example.com."), a("a.sub")}, comes: sets{ns}, occlusion: true, want: "a.sub sub"},
	} {
		v := st.View(slices.Concat(c.stays, c.goes), slices.Concat(c.stays, c.comes))
		if c.occlusion {
			v.Guardrails = []types.ChangeGuardrailName{"NS_OCCLUSION_CHECK"}
		}
		s, found := Make(v, st.Config(nil), true)
		if got := unitsOf(v, s); got != c.want || len(found) > 0 {
			t.Errorf("%s: got %q, want %q; %s", c.why, got, c.want, st.Problems(found))
		}
	}
}

// If Route 53 rejects the CNAME's new TTL, Skip keeps its target, which must not have gone by then.
func TestUnitsAllowForARejectedName(t *testing.T) {
	cname := zt.CNAME("z", "a")
	v := st.View(sets{a("a"), cname}, sets{zt.Plain("a", "TXT", `"t"`), zt.TTL(cname, 5)})
	for skipInvalid, want := range map[bool]string{false: "a | !z", true: "a z"} {
		s, _ := Make(v, st.Config(func(cfg *option.Config) { cfg.SkipInvalid = skipInvalid }), true)
		if got := unitsOf(v, s); got != want {
			t.Errorf("with SkipInvalid %v: got %q, want %q", skipInvalid, got, want)
		}
	}
}

func TestBatches(t *testing.T) {
	branch := sets{a("a.b"), a("c.b"), a("d.b")}
	for _, c := range []struct {
		why                string
		stays, goes, comes sets
		limits             option.Limits
		allowed            problem.Allowance
		batches, found     string // the batches are by name
	}{
		{why: "the heaviest first, and then what fits", comes: sets{a("a"), zt.A("b", 1, 2), zt.A("c", 1, 2), a("d")}, limits: option.Limits{Elements: 3, Chars: 99}, batches: "[0 0 1 1]"},
		{why: "a removal makes room", goes: sets{a("a"), a("b")}, comes: sets{a("y"), a("z")}, limits: option.Limits{Elements: 2, Chars: 99, Sets: 2}, batches: "[0 1 0 1]"},
		{why: "unless it must wait", goes: sets{a("a")}, comes: sets{a("*")}, limits: option.Limits{Elements: 1, Chars: 99, Sets: 1}, batches: "[0 1]", found: "limit-zone?"},
		{why: "a wish is given up", goes: sets{a("x.sub")}, comes: sets{ns}, limits: option.Limits{Elements: 1, Chars: 99}, batches: "[0 1]", found: "limit-zone?"},
		{why: "a branch is not", stays: sets{a("*")}, comes: branch, limits: option.Limits{Elements: 2, Chars: 99}, found: "d.b safe-wildcard-gap"},
		{why: "unless that is allowed", stays: sets{a("*")}, comes: branch, limits: option.Limits{Elements: 2, Chars: 99}, allowed: problem.WildcardGap,
			batches: "[0 0 1]", found: "d.b safe-wildcard-gap?"},
		{why: "or it has its own wildcard", stays: sets{a("*")}, comes: append(sets{a("*.b")}, branch...), limits: option.Limits{Elements: 1, Chars: 99}, batches: "[0 1 2 3]"},
		{why: "whose hosts must answer", stays: sets{mx("*", "x.net.")}, comes: sets{mx("*.b", "gone"), mx("c.b", "x.net.")}, limits: option.Limits{Elements: 1, Chars: 99},
			found: "c.b safe-wildcard-gap"},
		{why: "too many values", comes: sets{zt.A("a", 1, 2)}, limits: option.Limits{Elements: 1, Chars: 99}, found: "a limit-elements"},
		{why: "too long", comes: sets{a("a")}, limits: option.Limits{Elements: 1, Chars: 8}, found: "a limit-chars"},
		{why: "too many changes", comes: sets{a("a"), mx("a", "x.")}, limits: option.Limits{Elements: 9, Chars: 99, Changes: 1}, found: "a limit-changes"},
	} {
		v := st.View(slices.Concat(c.stays, c.goes), slices.Concat(c.stays, c.comes))
		s, found := Make(v, st.Config(func(cfg *option.Config) { cfg.Limits, cfg.Allowed = c.limits, c.allowed }), false)
		var batches []int32
		for n := range v.Changed() {
			batches = append(batches, s.Place(n).Batch)
		}
		if st.Problems(found) != c.found || !found.Rejects() && fmt.Sprint(batches) != c.batches {
			t.Errorf("%s: got %v and %q", c.why, batches, st.Problems(found))
		}
	}
}

func TestRanksRiseAlongAChain(t *testing.T) {
	stays := zt.Alias("m", "A", "c")
	v := st.View(sets{stays}, sets{stays, zt.CNAME("a", "b"), zt.Alias("b", "A", "m"), zt.Alias("c", "A", "d"), a("d")})
	s, _ := Make(v, st.Config(nil), false)
	for i := range zone.ChangeIndex(3) {
		if above, below := s.Rank(v, zone.After, i), s.Rank(v, zone.After, i+1); above <= below {
			t.Errorf("%s has the rank %d, and its target %d", v.Changes[i].Key, above, below)
		}
	}
}

func TestLoops(t *testing.T) {
	for want, written := range map[string]sets{
		"a alias-loop":                 {zt.CNAME("a", "a")},
		"a alias-loop, b alias-loop":   {zt.Alias("a", "A", "b"), zt.Alias("b", "A", "a")},
		"a open-loops?, b open-loops?": {zt.CNAME("a", "b"), zt.CNAME("b", "a")},
	} {
		if _, found := Make(st.View(nil, written), st.Config(nil), false); st.Problems(found) != want {
			t.Errorf("got %q, want %q", st.Problems(found), want)
		}
	}
}

func TestUpsertOnlyWhereItIsKnownToWork(t *testing.T) {
	weighted := zt.Weighted(a("a"), "w", 1)
	for _, c := range []struct {
		why          string
		old, next    zt.Set
		prefer, want bool
	}{
		{"guarded by default", a("a"), zt.A("a", 2), false, false},
		{"the apex always", zt.Apex()[0], zt.TTL(zt.Apex()[0], 5), false, true},
		{"a weight", weighted, zt.Weighted(weighted, "w", 2), true, true},
		{"a TTL that siblings share", weighted, zt.TTL(weighted, 5), true, false},
		{"a policy", weighted, zt.Latency(a("a"), "w", "us-east-1"), true, false},
		{"a slot", zt.Latency(a("a"), "w", "eu-west-1"), zt.Latency(a("a"), "w", "us-east-1"), true, false},
	} {
		if s, _ := Make(st.View(sets{c.old}, sets{c.next}), st.Config(func(cfg *option.Config) { cfg.PreferUpsert = c.prefer }), false); (s.Method(0) == zone.Upsert) != c.want {
			t.Errorf("%s: want %v", c.why, c.want)
		}
	}
}

// The order is new, then m, then old; free is tied to a name with no change.
func moving() *zone.View {
	return st.View(sets{zt.CNAME("m", "old"), a("old")}, sets{zt.CNAME("m", "new"), a("new"), a("free")})
}

func TestSkipKeepsTheStartOfASafeOrder(t *testing.T) {
	cfg := st.Config(func(cfg *option.Config) { cfg.Ties = [][]string{{"free", "idle"}} })
	for invalid, want := range map[string][2]string{
		"old":  {"+free ~m +new", ""},
		"m":    {"+free +new", "old skip-dependency"},
		"new":  {"+free", "m skip-dependency, old skip-dependency"},
		"idle": {"~m +new -old", "free skip-dependency"},
	} {
		kept, held := Skip(moving(), problem.List{problem.Reject(rule.TypeA, zt.Key(a(invalid)), 0, "bad")}, cfg)
		if got := [2]string{st.Changes(kept), st.Problems(held)}; got != want {
			t.Errorf("without %s: got %q, want %q", invalid, got, want)
		}
	}
}

func TestVerify(t *testing.T) {
	for want, batches := range map[string]map[string]int{
		"":                             {"free": 5, "new": 1, "m": 1, "old": 2},
		"old plan-order":               {"m": 1},
		"m plan-order, old plan-order": {"new": 1},
	} {
		found := Verify(moving(), func(k normalize.Key) int { return batches[st.Short(k.Name)] }, st.Config(nil))
		if got := st.Problems(found); got != want {
			t.Errorf("%v: got %q, want %q", batches, got, want)
		}
	}
}
