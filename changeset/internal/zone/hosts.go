package zone

import (
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// HostsOf returns the valid names, in any zone, that the values of a record set of type t point at.
func HostsOf(t types.RRType, s *Set) []normalize.Name {
	if !TypeOf(t).Has(HostTypes | CNAMEType) {
		return nil
	}
	var hosts []normalize.Name
	for _, r := range s.ResourceRecords {
		host := dnsname.HostIn(t, rrset.Get(r.Value))
		name, err := normalize.ParseName(host)
		if err == nil && host != "." {
			hosts = append(hosts, name)
		}
	}
	return hosts
}
