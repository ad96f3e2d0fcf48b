package route53test

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"

	"github.com/r53plan/r53plan/internal/awsalias"
	"github.com/r53plan/r53plan/internal/strictzone"
)

const zonePrefix = "/hostedzone/"

var zoneIDPattern = regexp.MustCompile(`^[A-Za-z0-9]{1,32}$`)

type zone struct {
	*strictzone.Zone
	tagged
	reference, comment  string
	delegationSet       delegationSet
	tier                types.HostedZoneTier
	acceleratedRecovery types.AcceleratedRecoveryStatus
	publicDNSFallback   types.FeatureStatus
	vpcs                []types.VPC
	linkedService       *types.LinkedService
}

// newZone returns a zone, not yet stored, with its SOA and NS.
func (s *Server) newZone(id, name string, nameServers []string) (*zone, smithy.APIError) {
	listed, err := strictzone.ListedName(name)
	if err != nil || listed == "." || strings.HasPrefix(listed, `\052.`) {
		return nil, &types.InvalidDomainName{Message: new(fmt.Sprintf("%q is not a valid name for a hosted zone", name))}
	}
	z := &zone{
		Zone:          strictzone.New(listed, id),
		tagged:        tagged{types.TagResourceTypeHostedzone, id, map[string]string{}},
		reference:     id,
		delegationSet: delegationSet{NameServers: nameServers},
		tier:          types.HostedZoneTierStandard,
	}
	z.SameAccount = func(id string) bool { return s.zones[id] != nil }
	z.ServiceDomain = awsalias.Domain
	z.ServiceZoneID = awsalias.CertainZoneID
	z.CurrentZoneID = awsalias.Current
	z.MissingHealthCheck = func(id string) bool { return s.healthChecks.deleted[id] }
	z.LameServer = s.lameServer
	if limits := s.config.limits; limits != nil {
		z.MaxElements, z.MaxChars = limits.elements, limits.chars
	}
	soa := types.ResourceRecordSet{Name: &listed, Type: types.RRTypeSoa, TTL: new(int64(900)), ResourceRecords: []types.ResourceRecord{
		{Value: new(nameServers[0] + ". awsdns-hostmaster.amazon.com. 1 7200 900 1209600 86400")},
	}}
	ns := types.ResourceRecordSet{Name: &listed, Type: types.RRTypeNs, TTL: new(int64(172800))}
	for _, server := range nameServers {
		ns.ResourceRecords = append(ns.ResourceRecords, types.ResourceRecord{Value: new(server + ".")})
	}
	if err := z.Seed(soa, ns); err != nil {
		return nil, invalidInput(err.Error())
	}
	return z, nil
}

func (s *Server) nextZoneID() string {
	for {
		s.lastZone++
		if id := fmt.Sprintf("Z%020d", s.lastZone); s.zones[id] == nil {
			return id
		}
	}
}

// zone looks up a bare ID.
func (s *Server) zone(id string) (*zone, smithy.APIError) {
	if z := s.zones[id]; z != nil {
		return z, nil
	}
	return nil, &types.NoSuchHostedZone{Message: new("No hosted zone found with ID: " + id)}
}

// withZone runs f on a zone with the server's lock held.
func (s *Server) withZone(id string, f func(*zone) smithy.APIError) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	z, err := s.zone(strings.TrimPrefix(id, zonePrefix))
	if err != nil {
		return err
	}
	return f(z)
}

// CreateZone adds a public zone and returns its ID, without "/hostedzone/".
//
// The record sets are stored unchecked, so a test can start from a dangling alias
// or a traffic policy's record set. Only their names are normalized, as Route 53
// lists them. The zone gets an SOA and an apex NS unless they are given, and a quota
// that is large enough. Its delegation set is the servers of its apex NS.
func (s *Server) CreateZone(name string, sets ...types.ResourceRecordSet) (id string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id = s.nextZoneID()
	if err := s.seedZone(id, name, sets); err != nil {
		return "", err
	}
	return id, nil
}

// CreateZoneWithID is [Server.CreateZone] with a chosen ID. Use this when the
// record sets have aliases that name their own zone.
func (s *Server) CreateZoneWithID(id, name string, sets ...types.ResourceRecordSet) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	id = strings.TrimPrefix(id, zonePrefix)
	if !zoneIDPattern.MatchString(id) {
		return fmt.Errorf("route53test: zone ID %q is not 1 to 32 letters and digits", id)
	}
	if s.zones[id] != nil {
		return fmt.Errorf("route53test: zone ID %s is taken", id)
	}
	return s.seedZone(id, name, sets)
}

func (s *Server) seedZone(id, name string, sets []types.ResourceRecordSet) error {
	z, err := s.newZone(id, name, exampleServers)
	if err != nil {
		return err
	}
	if err := z.Seed(sets...); err != nil {
		return fmt.Errorf("route53test: %w", err)
	}
	z.delegationSet.NameServers = z.apexServers()
	z.MaxSets = max(z.MaxSets, z.Len())
	s.zones[id] = z
	return nil
}

// Sets returns copies of a zone's record sets as they would be listed, or nil
// if there is no such zone.
func (s *Server) Sets(zoneID string) (sets []types.ResourceRecordSet) {
	_ = s.withZone(zoneID, func(z *zone) smithy.APIError {
		sets = z.Sets()
		return nil
	})
	return sets
}

// Tags returns a copy of a zone's tags, or nil if there is no such zone.
func (s *Server) Tags(zoneID string) (tags map[string]string) {
	_ = s.withZone(zoneID, func(z *zone) smithy.APIError {
		tags = maps.Clone(z.tags)
		return nil
	})
	return tags
}

// Change applies a batch as someone else's edit: it is checked like any other,
// but is not among the Requests and meets no Fault. In a linked zone it is the
// owning service's edit. The error is one of the SDK's, such as
// *types.InvalidChangeBatch.
func (s *Server) Change(zoneID string, batch types.ChangeBatch) error {
	return s.withZone(zoneID, func(z *zone) smithy.APIError { return z.change(batch) })
}

func (z *zone) change(batch types.ChangeBatch) smithy.APIError {
	rejection, rejected := errors.AsType[*strictzone.Error](z.Apply(batch))
	if !rejected {
		return nil
	}
	return sdkError(rejection)
}

// SetQuota changes how many record sets a zone may hold, in place of 10,000.
func (s *Server) SetQuota(zoneID string, n int) error {
	return s.withZone(zoneID, func(z *zone) smithy.APIError {
		if n < 1 {
			return invalidInput("The quota must be positive")
		}
		z.MaxSets = n
		return nil
	})
}

// SetLinkedService marks a zone as made by another AWS service, such as Cloud Map
// ("servicediscovery.amazonaws.com"). GetHostedZone shows the service, and a
// request to change or delete the zone gets 403 AccessDenied.
func (s *Server) SetLinkedService(zoneID, principal, description string) error {
	return s.withZone(zoneID, func(z *zone) smithy.APIError {
		if principal == "" {
			return invalidInput("A linked service needs a principal")
		}
		z.linkedService = &types.LinkedService{ServicePrincipal: &principal, Description: &description}
		return nil
	})
}

// unlinked wraps a handler so that it denies requests for a zone that another
// service owns (linked-service).
func unlinked(handle handler) handler {
	return func(s *Server, c *call) (reply, smithy.APIError) {
		service := c.zone.linkedService
		if service == nil {
			return handle(s, c)
		}
		owner := *service.ServicePrincipal
		if owner == "servicediscovery.amazonaws.com" {
			owner = "AWS Cloud Map"
		}
		return reply{}, apiError("AccessDenied", "The resource hostedzone/"+c.zone.id+" can only be managed through "+owner+" ("+*service.Description+")")
	}
}
