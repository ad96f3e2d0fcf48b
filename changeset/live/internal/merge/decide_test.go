package merge

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	st "github.com/r53plan/r53plan/changeset/internal/stagetest"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

type sets = []zt.Set

var (
	start    = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	settings = Settings{Patience: 30 * time.Second, BriefWait: time.Second}
	errTest  = errors.New("it failed")

	www, other         = zt.A("www", 1), zt.A("other", 1)
	wwwAsCNAME         = zt.CNAME("www", "example.net.")
	primary, secondary = zt.Failover(zt.A("www", 1), "a", "PRIMARY"), zt.Failover(zt.A("www", 2), "b", "SECONDARY")
	east, west         = zt.Latency(zt.A("www", 1), "a", "us-east-1"), zt.Latency(zt.A("www", 2), "b", "us-west-2")
)

// second returns a time so many seconds after the edits of these tests arrive.
func second(n int) time.Time { return start.Add(time.Duration(n) * time.Second) }

func replaces(before, after sets) *edit {
	e, _ := newEdit(before, after, start)
	return e
}

func creates(s zt.Set) *edit           { return replaces(nil, sets{s}) }
func destroys(s zt.Set) *edit          { return replaces(sets{s}, nil) }
func updates(a, b zt.Set) *edit        { return replaces(sets{a}, sets{b}) }
func keys(s ...zt.Set) []normalize.Key { return normalize.Keys(s) }

// planned returns the situation of edits that have just been planned together.
func planned(t *testing.T, current sets, edits ...*edit) situation {
	t.Helper()
	listing := st.Listing(current...)
	c := combine(edits, func(k normalize.Key) *zt.Set { return listing.Set(listing.Find(k)) })
	p, problems := pipeline.Patch(listing, c.changes, c.config(*option.Collect[option.Option](nil)), pipeline.Sending{})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	s := situation{
		settings: settings, now: start, combined: c, problems: (*changeset.Plan)(p).Skipped(), losses: lossesOf(slices.Collect(p.Steps), current),
		waits: map[*edit]wait{}, history: map[*edit]*history{}, unsent: edits, demand: newDemand(),
	}
	for _, e := range edits {
		s.history[e] = &history{}
	}
	return s
}

// outline says what a decision does with each edit.
func outline(d decision, edits []*edit) string {
	kinds := map[waitKind]string{forUnblocking: "unblocking", forRelease: "release", forDependency: "dependency", forReplacement: "replacement"}
	words := slices.Repeat([]string{"stays"}, len(edits))
	for i, e := range edits {
		if p, fails := errors.AsType[*changeset.Problem](d.fail[e]); fails {
			words[i] = "fails " + string(p.Rule)
		}
		if w, waits := d.wait[e]; waits {
			words[i] = "awaits " + kinds[w.kind]
		}
		if until := d.wait[e].until; !until.IsZero() {
			words[i] += fmt.Sprint(" until ", until.Sub(start))
		}
		if _, isDeferred := d.deferred[e]; isDeferred {
			words[i] = "deferred"
		}
	}
	return strings.Join(words, ", ")
}

func TestDecide(t *testing.T) {
	invalid := zt.Plain("www", "AAAA", "x")
	for _, c := range []struct {
		why     string
		current sets
		edits   []*edit
		adjust  func(*situation)
		want    string
	}{
		{why: "edits that are valid only together", current: sets{primary, secondary}, edits: []*edit{updates(primary, east), updates(secondary, west)}, want: "stays, stays"},
		{why: "half of those", current: sets{primary, secondary}, edits: []*edit{updates(primary, east), creates(other)}, want: "awaits unblocking until 30s, stays"},
		{why: "patience runs from the first block", current: sets{primary, secondary}, edits: []*edit{updates(primary, east)},
			adjust: func(s *situation) { s.now, s.history[s.unsent[0]].blockedSince = second(20), second(5) }, want: "awaits unblocking until 35s"},
		{why: "an invalid edit takes its name with it", current: sets{www}, edits: []*edit{destroys(www), creates(invalid), creates(other)}, want: "fails skip-dependency, fails type-aaaa, stays"},
		{why: "of two that conflict, the later makes way", edits: []*edit{creates(wwwAsCNAME), creates(www)}, want: "stays, deferred"},
		{why: "a chain of aliases", edits: []*edit{creates(zt.Alias("a", "A", "b")), creates(zt.Alias("b", "A", "missing"))}, want: "awaits dependency until 30s, awaits unblocking until 30s"},
		{why: "a move to another resource's key", current: sets{www, other}, edits: []*edit{updates(www, other)}, want: "awaits release until 30s"},
		{why: "a retry of that", current: sets{www, other}, edits: []*edit{updates(www, other)},
			adjust: func(s *situation) { s.unsent[0].isRetry = true }, want: "awaits unblocking until 30s"},

		{why: "a name's last record set", current: sets{www}, edits: []*edit{destroys(www)}, want: "awaits replacement until 1s"},
		{why: "a second later", current: sets{www}, edits: []*edit{destroys(www)}, adjust: func(s *situation) { s.now = second(1) }, want: "stays"},
		{why: "not its last", current: sets{east, west}, edits: []*edit{destroys(east)}, want: "stays"},
		{why: "with its replacement", current: sets{www}, edits: []*edit{destroys(www), creates(wwwAsCNAME)}, want: "stays, stays"},
		{why: "whose replacement came after the plan", current: sets{www}, edits: []*edit{destroys(www)},
			adjust: func(s *situation) { s.unsent = append(s.unsent, creates(wwwAsCNAME)) }, want: "awaits replacement"},
		{why: "whose replacement is announced", current: sets{www}, edits: []*edit{destroys(www)},
			adjust: func(s *situation) { s.demand.announce(keys(wwwAsCNAME), second(-29)) }, want: "awaits replacement until 30s"},
		{why: "or was, too long ago", current: sets{www}, edits: []*edit{destroys(www)},
			adjust: func(s *situation) { s.demand.announce(keys(wwwAsCNAME), second(-30)) }, want: "awaits replacement until 1s"},
		{why: "whose replacement has failed", current: sets{www}, edits: []*edit{destroys(www)},
			adjust: func(s *situation) { s.demand.fail(keys(wwwAsCNAME), nil, errTest, second(-600)) }, want: "fails name-wanted"},
		{why: "just after a move has failed elsewhere", current: sets{www}, edits: []*edit{destroys(www)},
			adjust: func(s *situation) { s.now, s.demand.failedMove = second(9), failure{cause: errTest, at: second(-30)} }, want: "fails name-wanted"},
		{why: "longer after", current: sets{www}, edits: []*edit{destroys(www)},
			adjust: func(s *situation) { s.now, s.demand.failedMove = second(9), failure{cause: errTest, at: second(-31)} }, want: "stays"},
	} {
		s := planned(t, c.current, c.edits...)
		if c.adjust != nil {
			c.adjust(&s)
		}
		if got := outline(decide(s), c.edits); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestExpire(t *testing.T) {
	outer, inner := creates(zt.Alias("a", "A", "b")), creates(zt.Alias("b", "A", "missing"))
	s := planned(t, nil, outer, inner)
	s.waits = decide(s).wait

	s.now = second(31) // The round began before the patience ended, so its reading may be out of date.
	if x := expire(s, second(29)); len(x.fail) > 0 || !x.next.Equal(second(30)) {
		t.Errorf("too soon: %+v", x)
	}
	if x := expire(s, second(30)); !slices.Equal(x.fail, []*edit{inner}) || !slices.Equal(x.lastChance, []*edit{outer}) {
		t.Errorf("out of patience: %+v", x)
	}
	s.history[outer].lastChance = true
	if x := expire(s, second(30)); len(x.fail) != 2 {
		t.Errorf("after the last chance: %+v", x)
	}
}

func TestBlockedEditOutlastsARemovalThatWaits(t *testing.T) {
	blocked, removal := creates(wwwAsCNAME), destroys(www)
	s := planned(t, sets{www}, blocked)
	s.waits = decide(s).wait
	s.waits[removal] = wait{kind: forReplacement, until: second(40)}
	s.now, s.unsent = second(31), []*edit{blocked, removal}
	if x := expire(s, second(31)); len(x.fail) > 0 || !x.next.Equal(second(40)) {
		t.Errorf("got %+v", x)
	}
}

func TestSweep(t *testing.T) {
	for _, c := range []struct {
		why               string
		idleUntil, now    time.Time
		announced, failed int
	}{
		{"an edit may still be waiting", time.Time{}, second(60), 1, 1},
		{"a preview that was never submitted", time.Time{}, second(61), 0, 1},
		{"an idle period that began before the failure", second(29), second(29), 1, 1},
		{"an idle period after it", second(30), second(30), 1, 0},
		{"a coordinator that is never idle", time.Time{}, second(3600), 0, 0},
	} {
		d := newDemand()
		d.announce(keys(www), start)
		d.fail(keys(other), nil, errTest, start)
		d.sweep(c.idleUntil, c.now, settings.Patience)
		if len(d.announced) != c.announced || len(d.failed) != c.failed {
			t.Errorf("%s: %d announced and %d failed names are left", c.why, len(d.announced), len(d.failed))
		}
	}
}
