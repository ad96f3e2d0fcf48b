package route53test

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"

	"github.com/r53plan/r53plan/internal/strictzone"
)

const (
	usualChecksPerPage = 100
	maxChecksPerPage   = 1000
)

// A healthCheck is stored as it is sent. An update replaces the settings that
// it changes, so a shallow copy stays as it was.
type healthCheck struct {
	ID              string `xml:"Id"`
	CallerReference string
	Config          healthCheckConfig `xml:"HealthCheckConfig"`
	Version         int64             `xml:"HealthCheckVersion"`
	tagged
}

type healthChecks struct {
	byID map[string]*healthCheck
	// ids has the ID that each caller reference so far was given.
	ids map[string]string
	// deleted has the IDs that a record set cannot name. It may name any other.
	deleted map[string]bool
}

func newHealthChecks() healthChecks {
	return healthChecks{byID: map[string]*healthCheck{}, ids: map[string]string{}, deleted: map[string]bool{}}
}

func (h healthChecks) find(id string) (*healthCheck, smithy.APIError) {
	check := h.byID[id]
	if check == nil {
		return nil, sdkError(strictzone.NoSuchHealthCheck(id))
	}
	return check, nil
}

func (h healthChecks) remove(id string) {
	delete(h.byID, id)
	h.deleted[id] = true
}

// RemoveHealthCheck declares that no health check has the ID, whether or not one was
// created. A batch that writes a record set with it then gets 404 NoSuchHealthCheck.
// Record sets may name any other ID without creating its health check first.
func (s *Server) RemoveHealthCheck(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.healthChecks.remove(id)
}

func (s *Server) createHealthCheck(c *call) (reply, smithy.APIError) {
	reference, config := c.body.CallerReference, c.body.HealthCheckConfig
	switch {
	case reference == "":
		return reply{}, invalidInput("Invalid request: Missing field 'CallerReference'")
	case config == nil || !slices.Contains(config.Type.Values(), config.Type):
		return reply{}, invalidInput(fmt.Sprintf("Invalid request: a health check's type is one of %v", types.HealthCheckType("").Values()))
	}
	h := s.healthChecks
	id, repeated := h.ids[reference]
	if !repeated {
		id = fmt.Sprintf("c0000000-0000-4000-8000-%012d", len(h.ids)+1)
		h.ids[reference] = id
		h.byID[id] = &healthCheck{id, reference, *config, 1, tagged{types.TagResourceTypeHealthcheck, id, map[string]string{}}}
		delete(h.deleted, id)
	}
	// A repeated request gets the same health check again.
	check := h.byID[id]
	if check == nil || !reflect.DeepEqual(check.Config, *config) {
		return reply{}, apiError("HealthCheckAlreadyExists", "A different health check has already been created with the specified caller reference.")
	}
	return reply{HealthCheck: new(*check), created: "/healthcheck/" + id}, nil
}

func (s *Server) getHealthCheck(c *call) (reply, smithy.APIError) {
	return reply{HealthCheck: new(*c.check)}, nil
}

// deleteHealthCheck does not look for record sets that name the check, nor does the service.
func (s *Server) deleteHealthCheck(c *call) (reply, smithy.APIError) {
	s.healthChecks.remove(c.check.ID)
	return reply{}, nil
}

func (s *Server) updateHealthCheck(c *call) (reply, smithy.APIError) {
	version := c.body.HealthCheckVersion
	if version != nil && *version != c.check.Version {
		return reply{}, apiError("HealthCheckVersionMismatch", fmt.Sprintf("The health check is at version %d, not %d.", c.check.Version, *version))
	}
	config := c.check.Config.updated(c.body.healthCheckConfig)
	for _, name := range c.body.ResetElements {
		switch name {
		case types.ResettableElementNameChildHealthChecks:
			config.ChildHealthChecks = nil
		case types.ResettableElementNameFullyQualifiedDomainName:
			config.FullyQualifiedDomainName = nil
		case types.ResettableElementNameRegions:
			config.Regions = nil
		case types.ResettableElementNameResourcePath:
			config.ResourcePath = nil
		default:
			return reply{}, invalidInput("Invalid request: the element " + string(name) + " cannot be reset")
		}
	}
	c.check.Config = config
	c.check.Version++
	return reply{HealthCheck: new(*c.check)}, nil
}

// updated returns c with the settings that an update has.
func (c healthCheckConfig) updated(in healthCheckConfig) healthCheckConfig {
	c.AlarmIdentifier = cmp.Or(in.AlarmIdentifier, c.AlarmIdentifier)
	c.ChildHealthChecks = cmp.Or(in.ChildHealthChecks, c.ChildHealthChecks)
	c.Disabled = cmp.Or(in.Disabled, c.Disabled)
	c.EnableSNI = cmp.Or(in.EnableSNI, c.EnableSNI)
	c.FailureThreshold = cmp.Or(in.FailureThreshold, c.FailureThreshold)
	c.FullyQualifiedDomainName = cmp.Or(in.FullyQualifiedDomainName, c.FullyQualifiedDomainName)
	c.HealthCheckSourceId = cmp.Or(in.HealthCheckSourceId, c.HealthCheckSourceId)
	c.HealthThreshold = cmp.Or(in.HealthThreshold, c.HealthThreshold)
	c.IPAddress = cmp.Or(in.IPAddress, c.IPAddress)
	c.InsufficientDataHealthStatus = cmp.Or(in.InsufficientDataHealthStatus, c.InsufficientDataHealthStatus)
	c.Inverted = cmp.Or(in.Inverted, c.Inverted)
	c.Port = cmp.Or(in.Port, c.Port)
	c.Regions = cmp.Or(in.Regions, c.Regions)
	c.ResourcePath = cmp.Or(in.ResourcePath, c.ResourcePath)
	c.SearchString = cmp.Or(in.SearchString, c.SearchString)
	return c
}

func (s *Server) listHealthChecks(c *call) (reply, smithy.APIError) {
	size, err := c.pageSize("maxitems", usualChecksPerPage, maxChecksPerPage)
	if err != nil {
		return reply{}, err
	}
	marker := c.query.Get("marker")
	ids := slices.Sorted(maps.Keys(s.healthChecks.byID))
	first, _ := slices.BinarySearch(ids, marker)
	ids = ids[first:]
	doc := reply{paging: paging{Marker: marker, MaxItems: size, IsTruncated: new(len(ids) > size)}}
	if len(ids) > size {
		ids, doc.NextMarker = ids[:size], ids[size]
	}
	page := make([]healthCheck, len(ids))
	for i, id := range ids {
		page[i] = *s.healthChecks.byID[id]
	}
	doc.HealthChecks = &page
	return doc, nil
}
