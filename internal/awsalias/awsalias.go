// Package awsalias knows the AWS services that an alias can point at. Names are
// in listed form, without the trailing dot.
//
// Its table, zones.txt, lacks the newest regions and services, so a name or an
// ID that is absent from it may well be right.
package awsalias

import (
	"slices"
	"strings"
)

// Dualstack is the label that gives a load balancer's name IPv6 answers.
const Dualstack = "dualstack."

// ZoneID returns the hosted zone that an AWS target's name lies in. The evidence is
// good enough to fill in a missing ID, since Route 53 rejects a wrong one.
func ZoneID(name string) (id string, ok bool) {
	z := enclosing(name)
	if z == nil || z.evidence == disputed {
		return "", false
	}
	return z.id, true
}

// CertainZoneID is ZoneID where the evidence is good enough to reject any other ID
// for the name. Compare the result with the [Current] form of that ID.
func CertainZoneID(name string) (id string, ok bool) {
	z := enclosing(name)
	if z == nil || z.evidence != certain {
		return "", false
	}
	return z.id, true
}

// Domain returns the domain of the service zone that a current or legacy ID names,
// or "". No ID has two. If sure, the evidence is good enough to reject a target that
// is neither that domain nor below it.
func Domain(id string) (domain string, sure bool) {
	z := byID[id]
	if z == nil {
		return "", false
	}
	return z.domain, z.evidence == certain
}

// Known reports whether id is the current hosted zone of an AWS service, on any evidence.
func Known(id string) bool {
	z := byID[id]
	return z != nil && z.id == id
}

// Current returns the replacement of a legacy zone ID, and any other ID as it is.
func Current(id string) string {
	z := byID[id]
	if z == nil {
		return id
	}
	return z.id
}

// Balancer returns a Classic or Application Load Balancer's name without the
// dualstack label, and any other name as it is.
func Balancer[T string | []byte](name T) T {
	n := len(Dualstack)
	if len(name) > n && string(name[:n]) == Dualstack && isBalancer(name[n:]) {
		return name[n:]
	}
	return name
}

func isBalancer[T string | []byte](name T) bool {
	for _, suffix := range [...]string{".elb.amazonaws.com", ".elb.amazonaws.com.cn", ".elb.amazonaws.eu"} {
		n := len(name) - len(suffix)
		if n <= 0 || string(name[n:]) != suffix {
			continue
		}
		dots := 0
		for i := range n {
			if name[i] == '.' {
				dots++
			}
		}
		return dots == 1 // NAME.REGION
	}
	return false
}

// CloudFront reports whether name is a CloudFront distribution's, in China or elsewhere.
func CloudFront(name string) bool {
	return hasSuffix(name, ".cloudfront.net", ".cloudfront.cn")
}

// Amazon reports whether name is under a domain where AWS hosts alias targets.
// A private zone may have such a name too, and then holds none of those targets.
func Amazon(name string) bool {
	return CloudFront(name) || hasSuffix(name,
		".amazonaws.com", ".amazonaws.com.cn", ".amazonaws.eu", ".api.aws", ".on.aws",
		".awsglobalaccelerator.com", ".elasticbeanstalk.com", ".awsapprunner.com")
}

func hasSuffix(name string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}
