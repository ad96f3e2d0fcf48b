package service_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

func creating(sets ...zt.Set) []plan.Step {
	steps := make([]plan.Step, len(sets))
	for i := range sets {
		steps[i].Key, _ = normalize.KeyOf(sets[i]) // Some recorded names are invalid.
		steps[i].Sets[zone.After] = &sets[i]
	}
	return steps
}

func TestBlame(t *testing.T) {
	const cdn, uuid = "d1.cloudfront.net.", "00000001-0000-4000-8000-000000000000"
	alias := func(name string, t types.RRType, zoneID string) zt.Set {
		return zt.Set{Name: new(zt.Full(name)), Type: t, AliasTarget: &types.AliasTarget{DNSName: new(cdn), HostedZoneId: &zoneID}}
	}
	checked := func(name, id string) zt.Set {
		set := zt.Weighted(zt.A(name, 1), "w", 1)
		set.HealthCheckId = &id
		return set
	}
	steps := creating(
		alias("v4", "A", "ZCDN"), alias("v6", "AAAA", "ZCDN"), alias("wrong", "A", "ZOTHER"),
		checked("c1", uuid), checked("c2", uuid), checked("c3", "old-check"),
		zt.A("www", 1), zt.A("*", 9),
	)
	for message, want := range map[string]string{
		"Tried to create an alias that targets " + cdn + ", type AAAA in zone ZCDN, but that target was not found": "v6",
		"Tried to create an alias that targets " + cdn + ", type A in zone ZOTHER, but the alias target name does": "wrong",
		"A health check with id " + uuid + " does not exist.":                                                      "c1 c2",
		"No health check exists with the specified ID old-check":                                                   "c3",
		`RRSet with DNS name \052.example.com. is not permitted`:                                                   `\052`,
		"Invalid Resource Record: 'FATAL problem: X (Y) encountered with '192.0.2.9''":                             `\052`,
		"Invalid Resource Record: 'FATAL problem: X (Y) encountered with '192.0.2.1''":                             "",
		`[name='www.example.com.', type='A'] is protected, comment: "see DNS name v4.example.com."`:                "www",
		"Number of records limit of 1000 exceeded.":                                                                "",
	} {
		var names []string
		for _, c := range service.Blame(steps, &types.InvalidChangeBatch{Messages: []string{message}}) {
			names = append(names, strings.TrimSuffix(c.Key.Name.String(), "."+zt.Name))
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: blames %q, want %q", message, got, want)
		}
	}
	if got := service.Blame(steps, &smithy.GenericAPIError{Code: "AccessDenied", Message: "DNS name www.example.com."}); got != nil {
		t.Errorf("a denial blames %v", got)
	}
}

func TestEachCulpritGetsItsOwnFault(t *testing.T) {
	faults := []string{
		"RRSet with DNS name a.example.com., type A, SetIdentifier s cannot be created",
		"Tried to create resource record set [name='b.example.com.', type='A'] but it already exists",
	}
	joined := &types.InvalidChangeBatch{Message: new("[" + strings.Join(faults, ", ") + "]")}
	var got []string
	for _, c := range service.Blame(creating(zt.A("a", 1), zt.A("b", 1), zt.A("c", 1)), joined) {
		got = append(got, c.Message)
	}
	if !slices.Equal(got, faults) {
		t.Errorf("%q", got)
	}
}

// Whatever a recorded reply blames must be in its batch, and never an unrelated record set.
func TestRecordedRepliesBlameNoBystander(t *testing.T) {
	replies, err := zt.Replies("../../../testdata/replies")
	ok(t, err)
	bystander := zt.Plain("bystander", "TXT", `"x"`)
	named := 0
	for _, r := range replies {
		culprits := service.Blame(creating(append(r.Sets, bystander)...), &smithy.GenericAPIError{Code: r.Code, Message: r.Message})
		if slices.ContainsFunc(culprits, func(c service.Culprit) bool { return c.Key == zt.Key(bystander) }) {
			t.Errorf("%s blames the bystander", r.ID)
		}
		if len(culprits) == 0 && (strings.Contains(r.Message, "www.example.com.") || strings.Contains(r.Message, "alias that targets")) {
			t.Errorf("%s blames nothing: %s", r.ID, r.Message)
		}
		named += len(culprits)
	}
	if named == 0 {
		t.Error("no reply blames anything")
	}
}
