package planjson

import (
	"bytes"
	"encoding/json"
	"errors"
)

// Attributes are the values of an aws_route53_record, before or after a change. An unknown one is zero.
type Attributes struct {
	ID             string   `json:"id"`
	ZoneID         string   `json:"zone_id"`
	Name           string   `json:"name"`
	FQDN           string   `json:"fqdn"`
	Type           string   `json:"type"`
	SetIdentifier  string   `json:"set_identifier"`
	TTL            *int64   `json:"ttl"`
	Records        []string `json:"records"`
	HealthCheckID  string   `json:"health_check_id"`
	AllowOverwrite bool     `json:"allow_overwrite"`
	Alias          []struct {
		Name                 string `json:"name"`
		ZoneID               string `json:"zone_id"`
		EvaluateTargetHealth bool   `json:"evaluate_target_health"`
	} `json:"alias"`

	Multivalue bool `json:"multivalue_answer_routing_policy"`
	Weighted   []struct {
		Weight int64 `json:"weight"`
	} `json:"weighted_routing_policy"`
	Latency []struct {
		Region string `json:"region"`
	} `json:"latency_routing_policy"`
	Failover []struct {
		Type string `json:"type"`
	} `json:"failover_routing_policy"`
	Geolocation []struct {
		Continent   string `json:"continent"`
		Country     string `json:"country"`
		Subdivision string `json:"subdivision"`
	} `json:"geolocation_routing_policy"`
	Geoproximity []struct {
		AWSRegion      string `json:"aws_region"`
		LocalZoneGroup string `json:"local_zone_group"`
		Bias           int32  `json:"bias"`
		Coordinates    []struct {
			Latitude  string `json:"latitude"`
			Longitude string `json:"longitude"`
		} `json:"coordinates"`
	} `json:"geoproximity_routing_policy"`
	CIDR []struct {
		CollectionID string `json:"collection_id"`
		LocationName string `json:"location_name"`
	} `json:"cidr_routing_policy"`

	Unknown   Marks `json:"-"`
	Sensitive Marks `json:"-"`
}

// A Mark says how much of a value is unknown, or sensitive.
type Mark uint8

// The marks.
const (
	None Mark = iota
	Part
	Whole
)

// UnmarshalJSON reads true, false, or any structure of those.
func (m *Mark) UnmarshalJSON(data []byte) error {
	*m = markOf(data)
	return nil
}

func markOf(data []byte) Mark {
	switch {
	case string(data) == "true":
		return Whole
	case bytes.Contains(data, []byte("true")): // no attribute's name has this in it
		return Part
	}
	return None
}

// Marks has a Mark for each attribute that goes into a record set.
type Marks struct {
	ZoneID        Mark       `json:"zone_id"`
	Name          Mark       `json:"name"`
	Type          Mark       `json:"type"`
	SetIdentifier Mark       `json:"set_identifier"`
	TTL           Mark       `json:"ttl"`
	Records       Mark       `json:"records"`
	HealthCheckID Mark       `json:"health_check_id"`
	Alias         AliasMarks `json:"alias"`
	Multivalue    Mark       `json:"multivalue_answer_routing_policy"`
	Weighted      Mark       `json:"weighted_routing_policy"`
	Latency       Mark       `json:"latency_routing_policy"`
	Failover      Mark       `json:"failover_routing_policy"`
	Geolocation   Mark       `json:"geolocation_routing_policy"`
	Geoproximity  Mark       `json:"geoproximity_routing_policy"`
	CIDR          Mark       `json:"cidr_routing_policy"`
}

// AliasMarks has the marks of the alias block.
type AliasMarks struct {
	Name                 Mark `json:"name"`
	ZoneID               Mark `json:"zone_id"`
	EvaluateTargetHealth Mark `json:"evaluate_target_health"`
}

var wholeAlias = AliasMarks{Whole, Whole, Whole}

// UnmarshalJSON reads the marks of the list of blocks, of its one block, or of that
// block's attributes.
func (m *AliasMarks) UnmarshalJSON(data []byte) error {
	switch {
	case markOf(data) == None:
		return nil
	case !bytes.Contains(data, []byte("{")):
		*m = wholeAlias
		return nil
	}
	type byAttribute AliasMarks
	var blocks [1]byAttribute
	err := json.Unmarshal(data, &blocks)
	*m = AliasMarks(blocks[0])
	return err
}

func decodeMarks(data json.RawMessage) (Marks, error) {
	switch markOf(data) {
	case None:
		return Marks{}, nil
	case Whole:
		return Marks{Whole, Whole, Whole, Whole, Whole, Whole, Whole, wholeAlias, Whole, Whole, Whole, Whole, Whole, Whole, Whole}, nil
	}
	var marks Marks
	err := json.Unmarshal(data, &marks)
	return marks, err
}

func decodeAttributes(values, unknown, sensitive json.RawMessage) (*Attributes, error) {
	a := &Attributes{}
	var errUnknown, errSensitive error
	errValues := decodeIfPresent(values, a)
	a.Unknown, errUnknown = decodeMarks(unknown)
	a.Sensitive, errSensitive = decodeMarks(sensitive)
	err := errors.Join(errValues, errUnknown, errSensitive)
	switch {
	case err != nil:
		return nil, errors.New(describeTypeError(err))
	case a.ZoneID == "" && a.Unknown.ZoneID == None:
		return nil, errors.New("zone_id is missing")
	case a.Type == "" && a.Unknown.Type == None:
		return nil, errors.New("type is missing")
	}
	return a, nil
}
