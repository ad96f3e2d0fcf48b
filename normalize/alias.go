package normalize

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/awsalias"
	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/internal/rrset"
)

// ZoneID returns a hosted zone's ID without "/hostedzone/". A legacy Classic
// Load Balancer ID becomes the current one.
func ZoneID(id string) string {
	id = strings.TrimPrefix(strings.TrimSpace(id), "/")
	return awsalias.Current(strings.TrimPrefix(id, "hostedzone/"))
}

// AliasZoneID returns the hosted zone ID for an AWS target's name: a load
// balancer, CloudFront, Global Accelerator, an S3 website, regional API Gateway,
// a VPC endpoint, App Runner or Elastic Beanstalk. It does not know every region.
func AliasZoneID(target string) (id string, ok bool) {
	n, _ := parseName("", target)
	return awsalias.ZoneID(n.bare)
}

// aliasOf returns nil for a wholly empty alias beside values, which is how some
// providers write "not an alias".
func aliasOf(s *types.ResourceRecordSet) *types.AliasTarget {
	a := s.AliasTarget
	if a != nil && len(s.ResourceRecords) > 0 && rrset.Get(a.DNSName) == "" && rrset.Get(a.HostedZoneId) == "" {
		return nil
	}
	return a
}

func sameAlias(t types.RRType, a, b *types.AliasTarget) bool {
	x, y := rrset.Get(a.HostedZoneId), rrset.Get(b.HostedZoneId)
	return a.EvaluateTargetHealth == b.EvaluateTargetHealth &&
		(x == y || ZoneID(x) == ZoneID(y)) &&
		sameName(rrset.Get(a.DNSName), rrset.Get(b.DNSName), t == types.RRTypeA)
}

// sameName compares names by meaning, and broken ones by their text.
func sameName(a, b string, ignoreDualstack bool) bool {
	if a == b {
		return true
	}
	a, b = dnsname.Trim(a), dnsname.Trim(b)
	if a == b {
		return true
	}
	var bufA, bufB [dnsname.Room]byte
	x, errA := dnsname.Append(bufA[:0], a)
	y, errB := dnsname.Append(bufB[:0], b)
	if ignoreDualstack {
		x, y = awsalias.Balancer(x), awsalias.Balancer(y)
	}
	return errA == nil && errB == nil && string(x) == string(y)
}
