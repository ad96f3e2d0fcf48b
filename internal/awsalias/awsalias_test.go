package awsalias

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTableIsWellFormed(t *testing.T) {
	zones := parse(zonesText)
	if len(zones) != len(byDomain) {
		t.Errorf("%d rows have %d domains", len(zones), len(byDomain))
	}
	zoneID := regexp.MustCompile(`^Z[0-9A-Z]{11,20}$`)
	for _, z := range zones {
		if !zoneID.MatchString(z.id) || !slices.Contains([]evidence{certain, likely, disputed}, z.evidence) || !Amazon("x."+z.domain) {
			t.Errorf("malformed row %+v", z)
		}
		domain, _ := Domain(z.id)
		if domain != z.domain {
			t.Errorf("%s names both %s and %s", z.id, domain, z.domain)
		}
		_, parent, _ := strings.Cut(z.domain, ".")
		if enclosing(parent) != nil {
			t.Errorf("%s lies under another row", z.domain)
		}
	}
}

func TestZoneID(t *testing.T) {
	for _, c := range []struct {
		why, name, id string
		certain       bool
	}{
		{"a balancer", "dualstack.web-1.us-east-1.elb.amazonaws.com", "Z35SXDOTRQ7X7K", true},
		{"a network balancer", "web-1.elb.us-east-1.amazonaws.com", "Z26RNL4JYFTOTI", true},
		{"CloudFront in China", "d1.cloudfront.cn", "Z3RFFRIM2A3IF5", true},
		{"Beanstalk", "app.eu-south-2.elasticbeanstalk.com", "Z0243492AO4B9S3KI68O", true},
		{"one source", "d-1.execute-api.eu-west-2.amazonaws.com", "ZJ5UAJN8Y3Z2Q", false},
		{"a VPC endpoint", "vpce-1.execute-api.us-east-1.vpce.amazonaws.com", "Z7HUB22UULQXV", false},
		{"an unchecked domain", "a1.us-east-1.awsapprunner.com", "Z01915732ZBZKC8D32TPT", false},
		{"a region with the dash", "s3-website-eu-west-1.amazonaws.com", "Z1BKCTXD74EZPE", true},
		{"a region with the dot", "bucket.s3-website.eu-west-2.amazonaws.com", "Z3GKZC51ZF0DB4", true},
		{"the dot where the dash is due", "s3-website.eu-west-1.amazonaws.com", "", false},
		{"the dash where the dot is due", "s3-website-eu-west-2.amazonaws.com", "", false},
		{"a bucket's REST endpoint", "bucket.s3.amazonaws.com", "", false},
		{"sources disagree", "s3-website.af-south-1.amazonaws.com", "", false},
		{"part of a label", "d1.notcloudfront.net", "", false},
		{"no name", "", "", false},
	} {
		id, ok := ZoneID(c.name)
		if id != c.id || ok != (c.id != "") {
			t.Errorf("%s: ZoneID = %q, %t; want %q", c.why, id, ok, c.id)
		}
		id, ok = CertainZoneID(c.name)
		if ok != c.certain || ok && id != c.id {
			t.Errorf("%s: CertainZoneID = %q, %t", c.why, id, ok)
		}
	}
}

func TestIDs(t *testing.T) {
	for _, c := range []struct {
		why, id, current, domain string
		sure, known              bool
	}{
		{"current", "Z35SXDOTRQ7X7K", "Z35SXDOTRQ7X7K", "us-east-1.elb.amazonaws.com", true, true},
		{"legacy", "Z3DZXE0Q79N41H", "Z35SXDOTRQ7X7K", "us-east-1.elb.amazonaws.com", true, false},
		{"one source", "Z7HUB22UULQXV", "Z7HUB22UULQXV", "us-east-1.vpce.amazonaws.com", false, true},
		{"disputed", "Z83WF9RJE8B12", "Z83WF9RJE8B12", "s3-website.af-south-1.amazonaws.com", false, true},
		{"absent", "Z0000000EXAMPLE", "Z0000000EXAMPLE", "", false, false},
	} {
		domain, sure := Domain(c.id)
		if domain != c.domain || sure != c.sure || Current(c.id) != c.current || Known(c.id) != c.known {
			t.Errorf("%s: Domain = %q, %t; Current = %q; Known = %t", c.why, domain, sure, Current(c.id), Known(c.id))
		}
	}
}

func TestNames(t *testing.T) {
	for _, c := range []struct {
		name                         string
		amazon, cloudFront, balancer bool
	}{
		{"dualstack.web.us-east-1.elb.amazonaws.com", true, false, true},
		{"dualstack.web.cn-north-1.elb.amazonaws.com.cn", true, false, true},
		{"dualstack.web.eusc-de-east-1.elb.amazonaws.eu", true, false, true},
		{"dualstack.web.elb.us-east-1.amazonaws.com", true, false, false},
		{"dualstack.us-east-1.elb.amazonaws.com", true, false, false},
		{"d1.cloudfront.net", true, true, false},
		{"d1.cloudfront.cn", true, true, false},
		{"dualstack.cloudfront.net.example.com", false, false, false},
	} {
		stripped := Balancer(c.name) != c.name
		if Amazon(c.name) != c.amazon || CloudFront(c.name) != c.cloudFront || stripped != c.balancer {
			t.Errorf("%s: Amazon = %t, CloudFront = %t, Balancer = %q", c.name, Amazon(c.name), CloudFront(c.name), Balancer(c.name))
		}
	}
}

func TestLookUpsDoNotAllocate(t *testing.T) {
	const name = "dualstack.web-1.us-east-1.elb.amazonaws.com"
	allocs := testing.AllocsPerRun(10, func() {
		id, _ := ZoneID(name)
		domain, _ := Domain(id)
		if !Amazon(domain) {
			t.Errorf("%s leads to %q", name, domain)
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
