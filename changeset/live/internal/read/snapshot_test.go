package read

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

func changesOf(action types.ChangeAction, sets ...zt.Set) []types.Change {
	var changes []types.Change
	for i := range sets {
		changes = append(changes, types.Change{Action: action, ResourceRecordSet: &sets[i]})
	}
	return changes
}

func (s *Snapshot) patch(t *testing.T, changes []types.Change, opts ...changeset.Option) (p *plan.Plan, problems problem.List) {
	must(0, s.Plan(t.Context(), ScanAliases, func(l *zone.Listing) (*plan.Plan, problem.List) {
		p, problems = pipeline.Patch(l, changes, option.Collect(opts), pipeline.Sending{})
		return p, problems
	}))
	return p, problems
}

// The costs leave out the request that sends the plan.
func TestCostOfPlanningInALargeZone(t *testing.T) {
	client := newSortedClient(append(zt.Hosts("h%04d", 9000, 1), zt.A("x.b.h7000", 1))...)
	for why, c := range map[string]struct {
		action               types.ChangeAction
		set                  zt.Set
		requests, roundTrips int
	}{
		"an update":                      {"UPSERT", zt.A("h5000", 2), 1, 1},
		"a new name":                     {"CREATE", zt.A("new", 1), 2, 1},
		"a new name by UPSERT":           {"UPSERT", zt.A("new", 1), 2, 1},
		"a new name three labels down":   {"CREATE", zt.A("a.b.h7000", 1), 6, 1},
		"a new name with a target":       {"CREATE", zt.CNAME("new", "h4000"), 3, 2},
		"a name that stops resolving":    {"DELETE", zt.A("h5000", 1), 33, 6},
		"an ACME token at the zone apex": {"UPSERT", zt.Plain("_acme-challenge", "TXT", `"x"`), 2, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			z := open(client)
			client.readAll(t, z)
			names := NamesOf(normalize.Keys([]zt.Set{c.set}))
			written := map[types.ChangeAction]Names{c.action: names}
			requests, roundTrips := client.cost(func() {
				s := must(z.ReadToWrite(t.Context(), names, Intent{Created: written["CREATE"], Upserted: written["UPSERT"]}))
				if p, problems := s.patch(t, changesOf(c.action, c.set)); p == nil || p.Len() != 1 {
					t.Errorf("%s: %v", why, problems)
				}
			})
			if requests > c.requests || roundTrips > c.roundTrips {
				t.Errorf("%s: %d requests in %d round trips, want at most %d in %d", why, requests, roundTrips, c.requests, c.roundTrips)
			}
		})
	}
}

func serve(t *testing.T, sets ...zt.Set) *route53test.Server {
	server := route53test.Start(t)
	must(0, server.CreateZoneWithID(zt.ID, zt.Name, sets...))
	return server
}

// operationsOf returns the operations of a call's requests, sorted.
func operationsOf(server *route53test.Server, call func()) []route53test.Operation {
	had := len(server.Requests())
	call()
	var operations []route53test.Operation
	for _, r := range server.Requests()[had:] {
		operations = append(operations, r.Operation)
	}
	slices.Sort(operations)
	return operations
}

const (
	opDescribe    = route53test.OpGetHostedZone
	opProtections = route53test.OpListResourceRecordSetProtections
	opList        = route53test.OpListResourceRecordSets
)

func TestDetailsAreFetchedOnlyWhenTheyCanMatter(t *testing.T) {
	type operations = []route53test.Operation
	server := serve(t, zt.A("www", 1))
	same, one, two := []zt.Set{zt.A("www", 1)}, []zt.Set{zt.A("a", 1)}, []zt.Set{zt.A("a", 1), zt.A("b", 1)}
	for why, c := range map[string]struct {
		told, review bool
		upserts      []zt.Set
		want         operations
	}{
		"no change":                         {false, false, same, operations{opList}},
		"one batch":                         {false, false, one, operations{opList}},
		"several batches":                   {false, false, two, operations{opDescribe, opProtections, opList}},
		"several batches in a known zone":   {true, false, two, operations{opProtections, opList}},
		"a review":                          {false, true, same, operations{opDescribe, opProtections, opList}},
		"a review of nothing in known zone": {true, true, same, operations{opList}},
		"a review in a known zone":          {true, true, one, operations{opProtections, opList}},
	} {
		z := open(server.Client())
		if c.told {
			z.Tell(changeset.Zone{Name: zt.Name})
		}
		read := z.Read
		if c.review {
			read = func(ctx context.Context, names Names) (*Snapshot, error) {
				return z.ReadAs(ctx, names, Mode{ForReview: true})
			}
		}
		pass := func() {
			must(read(t.Context(), nil)).patch(t, changesOf("UPSERT", c.upserts...), changeset.Limit(changeset.Limits{Elements: 2}))
		}
		if got := operationsOf(server, pass); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", why, got, c.want)
		}
		if got := operationsOf(server, pass); !slices.Equal(got, operations{opList}) {
			t.Errorf("%s, a second time: %v", why, got)
		}
	}
}

func TestCachedDetailsRejectNothing(t *testing.T) {
	server := serve(t)
	create := changesOf("CREATE", zt.A("a", 1))
	z := open(server.Client())
	z.Tell(changeset.Zone{Name: zt.Name, LinkedService: "gone.amazonaws.com"})
	if _, problems := must(z.Read(t.Context(), nil)).patch(t, create); len(problems) > 0 {
		t.Errorf("outdated details give %v", problems)
	}

	must(0, server.Protect(zt.ID, zt.Full("a"), types.RRTypeA, "ask first"))
	s := must(z.Read(t.Context(), nil))
	for _, want := range []bool{true, false} {
		if changed := must(s.RefreshDetails(t.Context())); changed != want {
			t.Errorf("the details have changed: %v, want %v", changed, want)
		}
	}
	if _, problems := s.patch(t, create); len(problems) != 1 || problems[0].Rule != rule.Protection {
		t.Errorf("a protected record set gives %v", problems)
	}
}

func TestOnlyALastingFailureOfTheDetailsIsRemembered(t *testing.T) {
	for fault, askedAgain := range map[route53test.Fault]bool{route53test.AccessDenied: false, route53test.Unsupported: false, route53test.InternalError: true} {
		server := serve(t)
		server.Inject(func(route53test.Request) route53test.Fault { return fault })
		z := open(server.Client())
		if must(z.Details(t.Context())).Described {
			t.Errorf("%v: the zone is described", fault)
		}
		server.Inject(nil)
		if got := must(z.Details(t.Context())).Described; got != askedAgain {
			t.Errorf("%v: described at the second try: %v", fault, got)
		}
	}
}

func TestDetailsOfAnotherZoneAreRejected(t *testing.T) {
	z := open(plainMock{})
	z.Tell(changeset.Zone{Name: zt.Name, ID: "ZOTHER"})
	if _, err := z.Read(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "ZOTHER") {
		t.Error(err)
	}
}
