package changeset_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func TestAuditHasTheRulesOfAPlan(t *testing.T) {
	host := zt.A("host", 1)
	for want, listed := range map[string]sets{
		"@ cname-apex":                   append(zt.Apex(), zt.CNAME("@", "x.net.")),
		"host cname-exclusive":           {host, zt.CNAME("host", "x.net.")},
		"host weighted-ttl":              {zt.Weighted(host, "a", 1), zt.TTL(zt.Weighted(host, "b", 1), 5)},
		"host key-twice, host key-twice": {host, zt.A("host", 2)},
		"host type-a":                    {zt.Plain("host", "A", "x")},
		"sub guard-always":               {zt.Plain("sub", "NS", "ns-1.awsdns-01.co.")},
		"@ open-soft-rules":              {zt.Plain("@", "MX", "10 h1")},
		"c answer-no-host, c alias-loop": {zt.CNAME("c", "c")},
		"@ answer-host-cname":            {zt.Plain("@", "MX", "1 c.example.com."), zt.CNAME("c", "x.net.")},
		"@ mail-spf-twice":               {zt.Plain("@", "TXT", `"v=spf1 a"`, `"v=spf1 mx"`)},
		"": slices.Concat(zt.Apex(), sets{
			host, zt.A("*", 1), zt.Plain("shop", "TXT", `"t"`), zt.CNAME("_1", "_2.acm-validations.aws."),
			zt.With(zt.A("policy", 1), func(s *zt.Set) { s.TrafficPolicyInstanceId = new("id") }),
			zt.With(zt.Alias("alias", "A", "host"), func(s *zt.Set) { s.AliasTarget.HostedZoneId = nil }),
		}),
	} {
		findings, err := changeset.Audit(changeset.Zone{Name: zt.Name, LinkedService: "a service"}, listed)
		if got := brief(findings); got != want || err != nil {
			t.Errorf("got %q, want %q; %v", got, want, err)
		}
		if slices.ContainsFunc(findings, func(p *changeset.Problem) bool { return p.Index != -1 }) {
			t.Errorf("a finding has an index: %v", findings)
		}
	}
}

func ExampleAuditDesired() {
	desired := []types.ResourceRecordSet{
		{Name: new("example.com"), Type: "CNAME", ResourceRecords: []types.ResourceRecord{{Value: new("example.net")}}},
		{Name: new("www.example.com"), Type: "CNAME", ResourceRecords: []types.ResourceRecord{{Value: new("gone.example.com")}}},
	}
	findings, err := changeset.AuditDesired(changeset.Zone{Name: "example.com"}, desired, changeset.DefaultTTL(300))
	if err != nil {
		panic(err)
	}
	for _, finding := range findings {
		fmt.Println(finding.Index, finding.Key, finding.Rule)
	}
	// Output:
	// 0 example.com. CNAME cname-apex
	// -1 www.example.com. CNAME answer-no-host
}

func TestOptionsWithNoEffectAreRejected(t *testing.T) {
	desired := sets{zt.A("www", 1)}
	plan := mustPlan(t, nil, desired)
	for name, opt := range map[string]changeset.Option{
		"Comment": changeset.Comment("x"), "Tie": changeset.Tie("a", "b"), "SkipInvalid": changeset.SkipInvalid(),
		"PreferUpsert": changeset.PreferUpsert(), "ExpectOthers": changeset.ExpectOthers(), "KeepOtherTools": changeset.KeepOtherTools(),
	} {
		_, ofCheck := plan.Check(zone, nil, opt)
		_, ofAudit := changeset.AuditDesired(zone, desired, opt)
		_, ofFilter := changeset.Filter(zone, opt)
		for _, err := range []error{ofCheck, ofAudit, ofFilter} {
			if brief(problemsOf(err)) != "option" || !strings.Contains(err.Error(), "the option "+name+" has no effect") {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}
