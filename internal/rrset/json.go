package rrset

import (
	"encoding/json"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// JSON is a record set as the AWS CLI reads and prints it. The SDK's own struct would
// encode absent fields as null, which the CLI rejects.
type JSON struct {
	Name                    *string                         `json:",omitzero"`
	Type                    types.RRType                    `json:",omitzero"`
	SetIdentifier           *string                         `json:",omitzero"`
	Weight                  *int64                          `json:",omitzero"`
	Region                  types.ResourceRecordSetRegion   `json:",omitzero"`
	Failover                types.ResourceRecordSetFailover `json:",omitzero"`
	MultiValueAnswer        *bool                           `json:",omitzero"`
	GeoLocation             *geo                            `json:",omitzero"`
	GeoProximityLocation    *proximity                      `json:",omitzero"`
	CidrRoutingConfig       *types.CidrRoutingConfig        `json:",omitzero"`
	AZAffinity              *types.AZAffinity               `json:",omitzero"`
	TTL                     *int64                          `json:",omitzero"`
	ResourceRecords         []types.ResourceRecord          `json:",omitempty"`
	AliasTarget             *types.AliasTarget              `json:",omitzero"`
	HealthCheckID           *string                         `json:"HealthCheckId,omitzero"`
	TrafficPolicyInstanceID *string                         `json:"TrafficPolicyInstanceId,omitzero"`
}

type geo struct {
	ContinentCode, CountryCode, SubdivisionCode *string `json:",omitzero"`
}

type proximity struct {
	AWSRegion, LocalZoneGroup *string            `json:",omitzero"`
	Coordinates               *types.Coordinates `json:",omitzero"`
	Bias                      *int32             `json:",omitzero"`
}

// ToJSON returns a view of s, or nil for nil.
func ToJSON(s *types.ResourceRecordSet) *JSON {
	if s == nil {
		return nil
	}
	j := &JSON{
		Name: s.Name, Type: s.Type, SetIdentifier: s.SetIdentifier, Weight: s.Weight, Region: s.Region,
		Failover: s.Failover, MultiValueAnswer: s.MultiValueAnswer, CidrRoutingConfig: s.CidrRoutingConfig,
		AZAffinity: s.AZAffinity, TTL: s.TTL, ResourceRecords: s.ResourceRecords, AliasTarget: s.AliasTarget,
		HealthCheckID: s.HealthCheckId, TrafficPolicyInstanceID: s.TrafficPolicyInstanceId,
	}
	if g := s.GeoLocation; g != nil {
		j.GeoLocation = &geo{g.ContinentCode, g.CountryCode, g.SubdivisionCode}
	}
	if g := s.GeoProximityLocation; g != nil {
		j.GeoProximityLocation = &proximity{g.AWSRegion, g.LocalZoneGroup, g.Coordinates, g.Bias}
	}
	return j
}

// Set undoes ToJSON.
func (j *JSON) Set() *types.ResourceRecordSet {
	if j == nil {
		return nil
	}
	s := &types.ResourceRecordSet{
		Name: j.Name, Type: j.Type, SetIdentifier: j.SetIdentifier, Weight: j.Weight, Region: j.Region,
		Failover: j.Failover, MultiValueAnswer: j.MultiValueAnswer, CidrRoutingConfig: j.CidrRoutingConfig,
		AZAffinity: j.AZAffinity, TTL: j.TTL, ResourceRecords: j.ResourceRecords, AliasTarget: j.AliasTarget,
		HealthCheckId: j.HealthCheckID, TrafficPolicyInstanceId: j.TrafficPolicyInstanceID,
	}
	if g := j.GeoLocation; g != nil {
		s.GeoLocation = &types.GeoLocation{ContinentCode: g.ContinentCode, CountryCode: g.CountryCode, SubdivisionCode: g.SubdivisionCode}
	}
	if g := j.GeoProximityLocation; g != nil {
		s.GeoProximityLocation = &types.GeoProximityLocation{AWSRegion: g.AWSRegion, LocalZoneGroup: g.LocalZoneGroup, Coordinates: g.Coordinates, Bias: g.Bias}
	}
	return s
}

// Text returns a record set as one line of JSON.
func Text(s *types.ResourceRecordSet) string {
	line, _ := json.Marshal(ToJSON(s)) // strings, numbers and booleans always encode
	return string(line)
}

// CompareText orders record sets by their text. It chooses among duplicates, so
// that the order of the input cannot.
func CompareText(a, b *types.ResourceRecordSet) int { return strings.Compare(Text(a), Text(b)) }
