package changeset_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// These tests compare Patch with the plain request that it replaces.

func named(name string, s zt.Set) zt.Set {
	s.Name = &name
	return s
}

func TestConditionsHoldTogether(t *testing.T) {
	www, next, mark := zt.A("www", 1), zt.A("www", 2), zt.Plain("a-www", "TXT", `"me"`)
	text, tie := zt.Plain("www", "TXT", `"me"`), with(changeset.Tie("www", "a-www"))
	runRows(t, []row{
		{why: "claiming another's record", current: sets{www}, changes: create(www, mark), opts: tie, refused: "www create-exists", mentions: "changes[0]"},
		{why: "deleting another's record", current: sets{www}, changes: remove(www, mark), opts: tie, refused: "a-www delete-exact"},
		{why: "at one name", current: sets{www}, changes: create(www, text), refused: "www create-exists"},
		{why: "half of a change of type", changes: changes(remove(www), create(zt.CNAME("www", "example.net."))), refused: "www delete-exact"},
		{why: "a replacement that is applied", current: sets{next}, changes: changes(remove(www), create(next, mark)), opts: tie, refused: "www delete-exact"},
		{why: "beside an UPSERT that is not", current: sets{www}, changes: changes(create(www), upsert(mark)), opts: tie, refused: "www create-exists"},
		{why: "through two ties", current: sets{www}, changes: create(www, mark), opts: with(changeset.Tie("www", "x"), changeset.Tie("a-www", "x")), refused: "www create-exists"},
		{why: "all created", current: sets{www, mark}, changes: create(www, mark), opts: tie},
		{why: "all deleted", changes: remove(www, mark), opts: tie},
		{why: "names that are not tied", current: sets{www}, changes: create(www, mark), plan: "+a-www"},
		{why: "an UPSERT has no condition", current: sets{www}, changes: changes(upsert(www), create(mark)), opts: tie, plan: "+a-www"},
		{why: "a record set that replaces itself", current: sets{www}, changes: changes(remove(www), create(www, text)), plan: "-www +www +www", mentions: "unchanged"},
		{why: "or does so for a tie", current: sets{www, mark}, changes: changes(remove(mark), upsert(mark, next)), opts: tie, plan: "-a-www ~a-www ~www"},
		{why: "with nothing to make conditional", current: sets{www}, changes: changes(remove(www), create(www, mark)), plan: "+a-www"},
		{why: "never as a lone UPSERT", current: sets{www}, changes: changes(remove(www), create(www, text)), opts: with(changeset.PreferUpsert()), plan: "~www"},
		{why: "and the same again", current: sets{www, text}, changes: changes(remove(www), create(www, text))},
		{why: "the tie is skipped whole", current: sets{www}, changes: create(www, mark, zt.A("ok", 1)), opts: append(with(changeset.SkipInvalid()), tie...),
			plan: "+ok", skipped: "www create-exists, a-www skip-dependency"},
		{why: "also from a name that does not exist", current: sets{www}, changes: remove(www, mark), opts: append(with(changeset.SkipInvalid()), tie...),
			skipped: "a-www delete-exact, www skip-dependency"},
	})
}

func TestUpsertStaysUnlessItWouldBeRejected(t *testing.T) {
	a := zt.A("a", 1)
	w1, w2 := zt.Weighted(a, "1", 1), zt.Weighted(a, "2", 1)
	east, west := zt.Latency(a, "1", "us-east-1"), zt.Latency(a, "2", "us-west-1")
	runRows(t, []row{
		{why: "the TTL of the only weighted record set", current: sets{w1}, changes: upsert(zt.TTL(w1, 5)), plan: "~a"},
		{why: "the TTL of several", current: sets{w1, w2}, changes: upsert(zt.TTL(w1, 5), zt.TTL(w2, 5)), plan: "-a -a +a +a"},
		{why: "a free region", current: sets{east, west}, changes: upsert(zt.Latency(a, "1", "eu-west-1")), plan: "~a"},
		{why: "a region that a new record set takes", current: sets{west}, changes: upsert(zt.Latency(a, "1", "us-west-1"), zt.Latency(a, "2", "us-east-1")), plan: "-a ~a +a"},
		{why: "another policy", current: sets{w1, w2}, changes: upsert(east, west), plan: "-a -a +a +a"},
		{why: "too large to count twice", changes: upsert(zt.A("a", 1, 2, 3), zt.A("b", 1)), opts: with(limit(4)), plan: "+a | ~b"},
	})
}

func TestUnusableNameHoldsTheRemovalThatItMeans(t *testing.T) {
	www, other := zt.A("www", 1), zt.A("other", 1)
	for name, want := range map[string]string{
		"www..example.com": "-other", ".www.example.com": "-other", "WWW.example.com..": "-other", "www": "-other", "www.": "-other",
		"wwwexample.com": "-other", `"www.example.com"`: "-other", "www,example.com": "-other",
		"api..example.com": "-other -www", "www.example.net": "-other -www", "@": "-other -www", "": "-other -www",
	} {
		write := named(name, zt.CNAME("x", "example.net."))
		plan, err := changeset.Patch(zone, sets{www, other}, changes(remove(www, other), create(write)), changeset.SkipInvalid())
		if got := outline(plan); err != nil || got != want {
			t.Errorf("beside a CREATE of %q, the plan is %q, want %q: %v", name, got, want, err)
		}
	}
}

// randomMember returns one of a few record sets of one name and type, which often conflict.
func randomMember(r *rand.Rand, id string, weighted bool) zt.Set {
	s := zt.TTL(zt.A("a", 1+r.IntN(2)), int64(1+r.IntN(2)))
	if r.IntN(5) == 0 {
		s = zt.Alias("a", "A", zt.Balancer)
	}
	if weighted {
		return zt.Weighted(s, id, 1)
	}
	return zt.Latency(s, id, []types.ResourceRecordSetRegion{"us-east-1", "us-west-1", "eu-west-1", "eu-west-2"}[r.IntN(4)])
}

func randomRequest(r *rand.Rand) (current sets, request []types.Change) {
	wasWeighted, isWeighted := r.IntN(2) == 0, r.IntN(2) == 0
	var writes []types.Change
	for _, id := range []string{"1", "2", "3"} {
		old, next := randomMember(r, id, wasWeighted), randomMember(r, id, isWeighted)
		if r.IntN(2) == 0 {
			current = append(current, old)
		}
		if r.IntN(3) == 0 {
			request = append(request, remove(old)...)
		}
		writes = append(writes, [][]types.Change{nil, create(next), upsert(next), upsert(next)}[r.IntN(4)]...)
	}
	return current, append(request, writes...)
}

func TestPatchIsNeverWeakerThanTheRequest(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	compared := 0
	for range 5000 {
		current, request := randomRequest(r)
		plain := zt.Judge(zone.Name, zt.ID)
		if len(request) == 0 || plain.Apply(types.ChangeBatch{Changes: changes(create(zt.A("b", 1)), create(current...))}) != nil {
			continue
		}
		before := plain.Sets()
		rejection := plain.Apply(types.ChangeBatch{Changes: request})
		plan, err := changeset.Patch(zone, before, request)
		switch {
		case err != nil && rejection == nil:
			t.Fatalf("Patch rejects a valid request on\n%s: %v", zt.Show(current...), err)
		case plan.Len() == 0:
			continue
		case rejection != nil && (strings.Contains(rejection.Error(), "Tried to delete") || strings.Contains(rejection.Error(), "but it already exists")):
			t.Fatalf("Patch ignores a failed condition: %v\n%s", rejection, plan)
		}
		after := applied(t, before, reloaded(t, plan))
		undo, err := plan.Inverse()
		if err != nil {
			t.Fatal(err)
		}
		if diff := zt.Differences(applied(t, after, undo), before); diff != nil {
			t.Fatal(diff)
		}
		if rejection != nil || !validBackwards(before, request) {
			continue
		}
		compared++
		for _, sent := range reloaded(t, plan).Batches()[0].Changes {
			if !slices.ContainsFunc(request, func(c types.Change) bool {
				return c.Action == sent.Action && zt.Key(*c.ResourceRecordSet) == zt.Key(*sent.ResourceRecordSet)
			}) {
				t.Fatalf("the request had no %s of %s\n%s", sent.Action, zt.Key(*sent.ResourceRecordSet), plan)
			}
		}
	}
	if compared < 200 {
		t.Errorf("only %d requests were valid", compared)
	}
}

// validBackwards reports whether a request is valid with its writes in reverse order. One
// that is not depends on how Route 53 orders its checks, which is not documented.
func validBackwards(current sets, request []types.Change) bool {
	request = slices.Clone(request)
	firstWrite := slices.IndexFunc(request, func(c types.Change) bool { return c.Action != types.ChangeActionDelete })
	slices.Reverse(request[max(firstWrite, 0):])
	judge := zt.Judge(zone.Name, zt.ID)
	return judge.Seed(current...) == nil && judge.Apply(types.ChangeBatch{Changes: request}) == nil
}

func TestAnUnchangedOwnershipRecordStopsAStaleChange(t *testing.T) {
	www, mine, theirs := zt.A("www", 1), zt.Plain("a-www", "TXT", `"me"`), zt.Plain("a-www", "TXT", `"them"`)
	request := changes(remove(mine), create(mine), upsert(zt.A("www", 2)))
	plan, err := changeset.Patch(zone, sets{www, mine}, request, changeset.Tie("www", "a-www"))
	if err != nil {
		t.Fatal(err)
	}
	plan = reloaded(t, plan)

	if _, err := send(zone, sets{www, theirs}, plan); err == nil {
		t.Error("the batch is accepted although www has a new owner")
	}
	if _, err := plan.Check(zone, sets{www, theirs}); brief(problemsOf(err)) != "a-www delete-exact" {
		t.Errorf("Check with a new owner: %v", err)
	}
	after := applied(t, sets{www, mine}, plan)
	if done, err := plan.Check(zone, after); err != nil || !done[0] {
		t.Errorf("Check afterwards: %v, %v", done, err)
	}
	if diff := zt.Differences(applied(t, after, mustInverse(t, plan)), sets{www, mine}); diff != nil {
		t.Error("after the undo:", diff)
	}
}

func TestEveryChangeThatIsLeftOutIsReported(t *testing.T) {
	request := changes(
		upsert(zt.A("m", 2), zt.Plain("m", "AAAA", "nope"), zt.Plain("m", "TXT", `"x"`)),
		create(zt.A("tied", 1), zt.Plain("tied", "TXT", `"x"`)),
		remove(zt.A("www", 1), zt.Plain("www", "TXT", `"x"`)), create(named("www..example.com", zt.A("www", 2))),
	)
	current := sets{zt.A("m", 1), zt.A("www", 1), zt.Plain("www", "TXT", `"x"`)}
	plan, err := changeset.Patch(zone, current, request, changeset.SkipInvalid(), changeset.Tie("m", "tied"))
	if err != nil || plan.Len() != 0 {
		t.Fatal(plan, err)
	}
	for i := range request {
		if !slices.ContainsFunc(plan.Skipped(), func(p *changeset.Problem) bool { return p.InChanges && p.Index == i }) {
			t.Errorf("changes[%d] is not in:\n%v", i, plan.Skipped())
		}
	}
}
