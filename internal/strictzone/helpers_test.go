package strictzone_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/strictzone"
)

const zoneID = "Z0000000EXAMPLE"

// set is a record set with methods that return changed copies.
type set types.ResourceRecordSet

// fqdn qualifies a name unless it ends in a dot; "@" is the apex.
func fqdn(name string) string {
	switch {
	case name == "@":
		return "example.com."
	case strings.HasSuffix(name, "."):
		return name
	}
	return name + ".example.com."
}

func plain(name string, typ types.RRType, values ...string) set {
	s := set{Name: new(fqdn(name)), Type: typ, TTL: new(int64(300))}
	for _, value := range values {
		s.ResourceRecords = append(s.ResourceRecords, types.ResourceRecord{Value: &value})
	}
	return s
}

func a(name string) set     { return plain(name, "A", "192.0.2.1") }
func cname(name string) set { return plain(name, "CNAME", "example.net.") }
func ns(name string) set    { return plain(name, "NS", "ns.example.net.") }
func soa() set {
	return plain("@", "SOA", "ns.example.net. admin.example.net. 1 7200 900 1209600 86400")
}

func alias(name, target string) set { return aliasIn(name, target, zoneID) }

func aliasIn(name, target, id string) set {
	return set{Name: new(fqdn(name)), Type: "A", AliasTarget: &types.AliasTarget{DNSName: new(fqdn(target)), HostedZoneId: &id}}
}

func (s set) with(edit func(*set)) set { edit(&s); return s }
func (s set) named(name string) set    { s.Name = &name; return s }
func (s set) typed(t types.RRType) set { s.Type = t; return s }
func (s set) ttl(n int64) set          { s.TTL = &n; return s }
func (s set) id(id string) set         { s.SetIdentifier = &id; return s }
func (s set) checked(id string) set    { s.HealthCheckId = &id; return s }

func (s set) evaluated() set {
	s.AliasTarget = new(*s.AliasTarget)
	s.AliasTarget.EvaluateTargetHealth = true
	return s
}

func (s set) weight(id string, n int64) set { s.Weight = &n; return s.id(id) }
func (s set) multi(id string) set           { s.MultiValueAnswer = new(true); return s.id(id) }

func (s set) region(id string, r types.ResourceRecordSetRegion) set {
	s.Region = r
	return s.id(id)
}

func (s set) role(id string, r types.ResourceRecordSetFailover) set {
	s.Failover = r
	return s.id(id)
}

func (s set) geo(id, continent, country, subdivision string) set {
	optional := func(code string) *string {
		if code == "" {
			return nil
		}
		return &code
	}
	s.GeoLocation = &types.GeoLocation{ContinentCode: optional(continent), CountryCode: optional(country), SubdivisionCode: optional(subdivision)}
	return s.id(id)
}

func (s set) near(id string, at types.GeoProximityLocation) set {
	s.GeoProximityLocation = &at
	return s.id(id)
}

func (s set) at(id, latitude, longitude string) set {
	return s.near(id, types.GeoProximityLocation{Coordinates: &types.Coordinates{Latitude: &latitude, Longitude: &longitude}})
}

func (s set) cidr(id, collection, location string) set {
	s.CidrRoutingConfig = &types.CidrRoutingConfig{CollectionId: &collection, LocationName: &location}
	return s.id(id)
}

func (s set) az(id string, typ types.AZAffinityLocationType, location string) set {
	s.AZAffinity = &types.AZAffinity{LocationType: typ, LocationId: &location}
	return s.id(id)
}

type changes []types.Change

func each(action types.ChangeAction, sets []set) changes {
	var out changes
	for _, s := range sets {
		out = append(out, types.Change{Action: action, ResourceRecordSet: new(types.ResourceRecordSet(s))})
	}
	return out
}

func create(sets ...set) changes { return each(types.ChangeActionCreate, sets) }
func upsert(sets ...set) changes { return each(types.ChangeActionUpsert, sets) }
func remove(sets ...set) changes { return each(types.ChangeActionDelete, sets) }

func (c changes) then(more changes) changes { return append(c, more...) }
func (c changes) batch() types.ChangeBatch  { return types.ChangeBatch{Changes: c} }

func times(n int, build func(i int) set) []set {
	sets := make([]set, n)
	for i := range sets {
		sets[i] = build(i)
	}
	return sets
}

func seeded(t testing.TB, sets ...set) *strictzone.Zone {
	t.Helper()
	z := strictzone.New("Example.COM", "/hostedzone/"+zoneID)
	for _, s := range sets {
		if err := z.Seed(types.ResourceRecordSet(s)); err != nil {
			t.Fatal(err)
		}
	}
	return z
}

func mustApply(t testing.TB, z *strictzone.Zone, c changes) {
	t.Helper()
	if err := z.Apply(c.batch()); err != nil {
		t.Fatal(err)
	}
}

// A ruleCase is a batch and the verdict on it.
type ruleCase struct {
	rule  string
	seed  []set
	batch changes
	// want is accepted, or part of the message. It begins with invalidInput if
	// that is the code.
	want string
}

const (
	accepted     = ""
	invalidInput = "II:"
)

func runCases(t *testing.T, cases []ruleCase, configure ...func(*strictzone.Zone)) {
	for _, c := range cases {
		t.Run(c.rule, func(t *testing.T) {
			z := seeded(t, c.seed...)
			for _, f := range configure {
				f(z)
			}
			if c.want == accepted {
				mustApply(t, z, c.batch)
				return
			}
			code := strictzone.CodeInvalidChangeBatch
			text, early := strings.CutPrefix(c.want, invalidInput)
			if early {
				code = strictzone.CodeInvalidInput
			}
			before := z.Sets()
			wantRefusal(t, z.Apply(c.batch.batch()), code, text)
			if !reflect.DeepEqual(before, z.Sets()) {
				t.Error("batch-atomic: a refused batch changed the zone")
			}
		})
	}
}

func wantRefusal(t *testing.T, err error, code, text string) {
	t.Helper()
	refusal, ok := errors.AsType[*strictzone.Error](err)
	if !ok || refusal.Code != code || !strings.Contains(refusal.Message(), text) {
		t.Errorf("got %v, want %s with %q", err, code, text)
	}
}
