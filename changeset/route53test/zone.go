package route53test

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"

	"github.com/r53plan/r53plan/internal/strictzone"
)

const zonePrefix = "/hostedzone/"

var zoneIDPattern = regexp.MustCompile(`^[A-Za-z0-9]{1,32}$`)

// nameServers are the ones that AWS's documentation uses as examples.
var nameServers = []string{"ns-2048.awsdns-64.com", "ns-2049.awsdns-65.net", "ns-2050.awsdns-66.org", "ns-2051.awsdns-67.co.uk"}

type zone struct {
	*strictzone.Zone
	id, reference, comment string
	tier                   types.HostedZoneTier
	vpc                    *types.VPC
	tags                   map[string]string
}

// newZone returns a zone, not yet stored, with its SOA and NS.
func (s *Server) newZone(id, name string) (*zone, smithy.APIError) {
	listed, err := strictzone.ListedName(name)
	if err != nil || listed == "." || strings.HasPrefix(listed, `\052.`) {
		return nil, &types.InvalidDomainName{Message: new(fmt.Sprintf("%q is not a valid name for a hosted zone", name))}
	}
	z := &zone{Zone: strictzone.New(listed, id), id: id, reference: id, tier: types.HostedZoneTierStandard, tags: map[string]string{}}
	z.SameAccount = func(id string) bool { return s.zones[id] != nil }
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
// The sets are stored unchecked, so a test can start from a dangling alias or
// a traffic-policy set; only their names are respelled, as Route 53 lists them.
// The zone gets an SOA and an apex NS unless sets has them, and a quota that is
// large enough for sets.
func (s *Server) CreateZone(name string, sets ...types.ResourceRecordSet) (id string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id = s.nextZoneID()
	if err := s.seedZone(id, name, sets); err != nil {
		return "", err
	}
	return id, nil
}

// CreateZoneWithID is CreateZone with a chosen ID, for sets whose aliases name
// their own zone.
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
	z, err := s.newZone(id, name)
	if err != nil {
		return err
	}
	if err := z.Seed(sets...); err != nil {
		return fmt.Errorf("route53test: %w", err)
	}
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
// but is not among the Requests and meets no Fault. The error is one of the
// SDK's, such as *types.InvalidChangeBatch.
func (s *Server) Change(zoneID string, batch types.ChangeBatch) error {
	return s.withZone(zoneID, func(z *zone) smithy.APIError { return z.change(batch) })
}

func (z *zone) change(batch types.ChangeBatch) smithy.APIError {
	refusal, refused := errors.AsType[*strictzone.Error](z.Apply(batch))
	if !refused {
		return nil
	}
	switch message := refusal.Message(); refusal.Code {
	case strictzone.CodeInvalidChangeBatch:
		return &types.InvalidChangeBatch{Message: &message}
	case strictzone.CodeNoSuchHealthCheck:
		return &types.NoSuchHealthCheck{Message: &message}
	default:
		return invalidInput(message)
	}
}

// SetQuota sets how many record sets a zone may hold, in place of 10,000.
func (s *Server) SetQuota(zoneID string, n int) error {
	return s.withZone(zoneID, func(z *zone) smithy.APIError {
		if n < 1 {
			return invalidInput("The quota must be positive")
		}
		z.MaxSets = n
		return nil
	})
}

// SetGuardrails turns on the named optional guardrails of a zone and turns off
// the others. The zone moves to the ADVANCED tier if one of them needs that.
// Every record is taken to receive queries, and each DELETE is judged where it
// stands in its batch, even if a later change restores the set.
func (s *Server) SetGuardrails(zoneID string, names ...types.ChangeGuardrailName) error {
	return s.withZone(zoneID, func(z *zone) smithy.APIError { return z.setGuardrails(names) })
}

func (z *zone) setGuardrails(names []types.ChangeGuardrailName) smithy.APIError {
	for _, name := range names {
		if !slices.Contains(name.Values(), name) {
			return invalidInput(fmt.Sprintf("There is no guardrail %q", name))
		}
	}
	z.Guardrails = slices.Clone(names)
	if slices.ContainsFunc(names, needsAdvancedTier) {
		z.tier = types.HostedZoneTierAdvanced
	}
	return nil
}

func needsAdvancedTier(name types.ChangeGuardrailName) bool {
	return name == types.ChangeGuardrailNameAliasTargetCheck ||
		name == types.ChangeGuardrailNameActiveRecordCheck ||
		name == types.ChangeGuardrailNameActiveDelegationCheck
}

func (z *zone) guardrails() []types.ChangeGuardrail {
	var all []types.ChangeGuardrail
	for _, name := range types.ChangeGuardrailName("").Values() {
		always := name == types.ChangeGuardrailNameNsFormatCheck ||
			name == types.ChangeGuardrailNameNsDelegationAuthorityCheck && !z.Private
		status := types.ChangeGuardrailStatusDisabled
		if always || slices.Contains(z.Guardrails, name) {
			status = types.ChangeGuardrailStatusEnabled
		}
		all = append(all, types.ChangeGuardrail{Name: name, Status: status})
	}
	return all
}
