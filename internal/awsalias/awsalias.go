// Package awsalias knows the AWS services that an alias can point at. Names are
// in listed spelling, without the final dot.
package awsalias

import (
	"slices"
	"strings"
)

// Dualstack is the label that gives a load balancer's name IPv6 answers.
const Dualstack = "dualstack."

var known = func() map[string]bool {
	ids := make(map[string]bool, len(zones))
	for _, id := range zones {
		ids[id] = true
	}
	return ids
}()

// ZoneID returns the hosted zone that an AWS target's name lies in.
func ZoneID(name string) (string, bool) {
	for more := true; more; _, name, more = strings.Cut(name, ".") {
		if region, ok := strings.CutPrefix(name, "s3-website-"); ok {
			if id, ok := zones["s3-website."+region]; ok {
				return id, true
			}
		}
		if id, ok := zones[name]; ok {
			return id, true
		}
	}
	return "", false
}

// Known reports whether id is the current hosted zone of an AWS service.
func Known(id string) bool { return known[id] }

// Current returns the successor of a legacy zone ID, and any other ID as it is.
func Current(id string) string {
	if next, ok := successors[id]; ok {
		return next
	}
	return id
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
	for _, suffix := range [...]string{".elb.amazonaws.com", ".elb.amazonaws.com.cn"} {
		if n := len(name) - len(suffix); n > 0 && string(name[n:]) == suffix {
			dots := 0
			for i := range n {
				if name[i] == '.' {
					dots++
				}
			}
			return dots == 1 // NAME.REGION
		}
	}
	return false
}

// Amazon reports whether name is under a domain where AWS hosts alias targets.
// A private zone may have such a name too, and then holds none of those targets.
func Amazon(name string) bool {
	return slices.ContainsFunc([]string{
		".amazonaws.com", ".amazonaws.com.cn", ".api.aws", ".on.aws", ".cloudfront.net", ".cloudfront.cn",
		".awsglobalaccelerator.com", ".elasticbeanstalk.com", ".awsapprunner.com",
	}, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}
