package route53test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"

	"github.com/r53plan/r53plan/internal/strictzone"
)

const (
	zonesPerPage = 100
	maxComment   = 256
)

func (z *zone) wire() hostedZone {
	return hostedZone{
		ID:                     zonePrefix + z.id,
		Name:                   z.Name(),
		CallerReference:        z.reference,
		Config:                 zoneConfig{Comment: z.comment, PrivateZone: z.Private, HostedZoneTier: z.tier},
		ResourceRecordSetCount: z.Len(),
		Guardrails:             z.guardrails(),
		AcceleratedRecovery:    z.acceleratedRecovery,
		PublicDNSFallback:      z.publicDNSFallback,
		LinkedService:          z.linkedService,
	}
}

func (s *Server) createHostedZone(c *call) (reply, smithy.APIError) {
	in := c.body
	switch {
	case in.CallerReference == "":
		return reply{}, invalidInput("Invalid request: Missing field 'CallerReference'")
	case s.references[in.CallerReference]:
		return reply{}, apiError("HostedZoneAlreadyExists", "A hosted zone has already been created with the specified caller reference.")
	case in.HostedZoneConfig.PrivateZone && in.VPC == nil:
		return reply{}, apiError("InvalidVPCId", "A private hosted zone needs a VPC.")
	}
	if err := checkComment(in.HostedZoneConfig.Comment); err != nil {
		return reply{}, err
	}
	id := s.nextZoneID()
	hasOwnServers := in.VPC == nil && in.DelegationSetID == ""
	servers := exampleServers
	if hasOwnServers {
		servers = s.nextServers()
	}
	z, err := s.newZone(id, in.Name, servers)
	if err != nil {
		return reply{}, err
	}
	z.reference, z.comment = in.CallerReference, in.HostedZoneConfig.Comment
	z.tier = cmp.Or(in.HostedZoneConfig.HostedZoneTier, z.tier)
	if in.DelegationSetID != "" {
		z.delegationSet.ID = delegationSetPrefix + strings.TrimPrefix(in.DelegationSetID, delegationSetPrefix)
	}
	if in.VPC != nil {
		z.makePrivate(*in.VPC)
	}
	z.Guardrails, err = z.guardrailsAfter(in.ChangeGuardrails)
	if err != nil {
		return reply{}, err
	}

	s.zones[id], s.references[z.reference] = z, true
	if hasOwnServers {
		for _, server := range servers {
			s.serverZones[server+"."] = id
		}
	}
	doc := z.describe()
	doc.ChangeInfo, doc.VPC, doc.VPCs = s.changes.add(nil), in.VPC, nil
	doc.created = zonePrefix + id
	return doc, nil
}

func checkComment(comment string) smithy.APIError {
	if utf8.RuneCountInString(comment) > maxComment {
		return invalidInput(fmt.Sprintf("The comment has more than %d characters", maxComment))
	}
	return nil
}

func (z *zone) describe() reply {
	if z.Private {
		return reply{HostedZone: new(z.wire()), VPCs: new(slices.Clone(z.vpcs))}
	}
	return reply{HostedZone: new(z.wire()), DelegationSet: new(z.delegationSet)}
}

func (s *Server) updateComment(c *call) (reply, smithy.APIError) {
	comment := aws.ToString(c.body.Comment)
	if err := checkComment(comment); err != nil {
		return reply{}, err
	}
	c.zone.comment = comment
	return reply{HostedZone: new(c.zone.wire())}, nil
}

func (s *Server) getDNSSEC(c *call) (reply, smithy.APIError) {
	if c.zone.Private {
		return reply{}, apiError("InvalidArgument", "Operation is unsupported for private hosted zones.")
	}
	return reply{DNSSEC: &types.DNSSECStatus{ServeSignature: new("NOT_SIGNING")}, KeySigningKeys: &struct{}{}}, nil
}

func (s *Server) getHostedZone(c *call) (reply, smithy.APIError) {
	return c.zone.describe(), nil
}

func (s *Server) deleteHostedZone(c *call) (reply, smithy.APIError) {
	const required = 2 // the SOA and the apex NS, which cannot be deleted
	if c.zone.Len() > required {
		return reply{}, apiError("HostedZoneNotEmpty", "The specified hosted zone contains non-required resource record sets and so cannot be deleted.")
	}
	if len(c.zone.Protections) > 0 {
		return reply{}, apiError("HostedZoneNotEmpty", "The specified hosted zone has resource record set protections and so cannot be deleted.")
	}
	delete(s.zones, c.zone.id)
	return reply{ChangeInfo: s.changes.add(nil)}, nil
}

func (s *Server) getHostedZoneLimit(c *call) (reply, smithy.APIError) {
	answer := func(typ types.HostedZoneLimitType, limit, count int) (reply, smithy.APIError) {
		return reply{Limit: &types.HostedZoneLimit{Type: typ, Value: new(int64(limit))}, Count: &count}, nil
	}
	switch typ := types.HostedZoneLimitType(c.PathValue("limit")); typ {
	case types.HostedZoneLimitTypeMaxRrsetsByZone:
		return answer(typ, c.zone.MaxSets, c.zone.Len())
	case types.HostedZoneLimitTypeMaxVpcsAssociatedByZone:
		if !c.zone.Private {
			return reply{}, apiError("HostedZoneNotPrivate", "The specified hosted zone is a public hosted zone, not a private hosted zone.")
		}
		return answer(typ, vpcsPerZone, len(c.zone.vpcs))
	default:
		return reply{}, invalidInput("Invalid request: unknown limit type " + string(typ))
	}
}

func (s *Server) listHostedZones(c *call) (reply, smithy.APIError) {
	marker := c.query.Get("marker")
	onlyPrivate := c.query.Get("hostedzonetype") == string(types.HostedZoneTypePrivateHostedZone)
	zones := s.zonesFrom(marker, func(z *zone) bool { return z.Private || !onlyPrivate })
	doc, next, err := zonePage(c, zones)
	doc.Marker = marker
	if next != nil {
		doc.NextMarker = next.id
	}
	return doc, err
}

// zonesFrom returns the wanted zones in order of ID, from the given one on.
func (s *Server) zonesFrom(start string, wanted func(*zone) bool) []*zone {
	var zones []*zone
	for _, id := range slices.Sorted(maps.Keys(s.zones)) {
		if id >= start && wanted(s.zones[id]) {
			zones = append(zones, s.zones[id])
		}
	}
	return zones
}

func (s *Server) listHostedZonesByName(c *call) (reply, smithy.APIError) {
	name, id := c.query.Get("dnsname"), c.query.Get("hostedzoneid")
	var start string
	if name != "" {
		var err error
		start, err = strictzone.ListedName(name)
		if err != nil {
			return reply{}, apiError("InvalidDomainName", err.Error())
		}
	} else if id != "" {
		return reply{}, invalidInput("Invalid request: hostedzoneid needs dnsname")
	}
	compare := func(z *zone, name, id string) int {
		return cmp.Or(strictzone.Group{Name: z.Name()}.Compare(strictzone.Group{Name: name}), strings.Compare(z.id, id))
	}
	zones := slices.SortedFunc(maps.Values(s.zones), func(a, b *zone) int { return compare(a, b.Name(), b.id) })
	zones = slices.DeleteFunc(zones, func(z *zone) bool { return compare(z, start, id) < 0 })
	doc, next, err := zonePage(c, zones)
	doc.DNSName, doc.HostedZoneID = name, id
	if next != nil {
		doc.NextDNSName, doc.NextHostedZoneID = next.Name(), next.id
	}
	return doc, err
}

// zonePage returns the first page of zones, and the zone after it if any.
func zonePage(c *call, zones []*zone) (doc reply, next *zone, err smithy.APIError) {
	size, err := c.pageSize("maxitems", zonesPerPage, zonesPerPage)
	if err != nil {
		return reply{}, nil, err
	}
	if len(zones) > size {
		zones, next = zones[:size], zones[size]
	}
	page := make([]hostedZone, len(zones))
	for i, z := range zones {
		page[i] = z.wire()
	}
	return reply{HostedZones: &page, paging: paging{MaxItems: size, IsTruncated: new(next != nil)}}, next, nil
}
