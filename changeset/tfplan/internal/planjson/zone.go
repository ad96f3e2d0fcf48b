package planjson

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize"
)

// A HostedZone is an aws_route53_zone, as a resource or as a data source.
type HostedZone struct {
	Address string
	// ID is bare, and empty if it is unknown.
	ID string
	// Name is zero if it is unknown or sensitive.
	Name                  normalize.Name
	Private, ForceDestroy bool
	// SensitiveID says that the ID is marked sensitive.
	SensitiveID bool
}

func decodeZone(address string, values, sensitive json.RawMessage) (*HostedZone, error) {
	var z struct {
		ID           string     `json:"zone_id"`
		Name         string     `json:"name"`
		ForceDestroy bool       `json:"force_destroy"`
		Private      bool       `json:"private_zone"`
		VPCs         []struct{} `json:"vpc"`
	}
	errValues := decodeIfPresent(values, &z)
	marks, errMarks := decodeMarks(sensitive)
	if err := errors.Join(errValues, errMarks); err != nil {
		return nil, errors.New(describeTypeError(err))
	}
	decoded := &HostedZone{Address: address, ID: normalize.ZoneID(z.ID), Private: z.Private || len(z.VPCs) > 0, ForceDestroy: z.ForceDestroy}
	decoded.SensitiveID = marks.ZoneID != None
	if marks.Name == None {
		decoded.Name, _ = normalize.ParseName(z.Name) // an invalid name counts as unknown
	}
	return decoded, nil
}

func decodeIfPresent[T any](data json.RawMessage, into *T) error {
	if len(data) == 0 {
		return nil
	}
	return json.Unmarshal(data, into)
}

func (r *resourceChange) addZone(c *Change) error {
	var errBefore, errAfter error
	c.ZoneBefore, errBefore = decodeZone(r.Address, r.Change.Before, r.Change.BeforeSensitive)
	c.ZoneAfter, errAfter = decodeZone(r.Address, r.Change.After, r.Change.AfterSensitive)
	return cmp.Or(errBefore, errAfter)
}

// domains returns the names that a certificate will cover, or nil if they are not all known.
func (r *resourceChange) domains() []string {
	type names[T, List any] struct {
		Domain T    `json:"domain_name"`
		Others List `json:"subject_alternative_names"`
	}
	var values names[string, []string]
	var unknown names[Mark, Mark]
	err := errors.Join(decodeIfPresent(r.Change.After, &values), decodeIfPresent(r.Change.AfterUnknown, &unknown))
	if err != nil || values.Domain == "" || unknown.Others != None {
		return nil
	}
	return append(values.Others, values.Domain)
}

// An Exclusive is an aws_route53_records_exclusive, which deletes every record set of a
// zone that it does not list.
type Exclusive struct {
	// ZoneID is bare, and empty if it is unknown.
	ZoneID string
	// Before is the zone as Terraform last read it. It is empty for a new resource.
	Before, After []changeset.Draft
	// Sensitive says that some value is marked sensitive, and SensitiveZone that the zone's ID is.
	Sensitive, SensitiveZone bool
}

// exclusiveSide is the shape of the resource's values, and of its marks.
type exclusiveSide[ID, Sets any] struct {
	ZoneID ID   `json:"zone_id"`
	Sets   Sets `json:"resource_record_set"`
}

type block = map[string]any

func (r *resourceChange) addExclusive(c *Change) error {
	if c.Action == Delete || c.Action == Forget { // which leaves the zone as it is
		return nil
	}
	var before, after exclusiveSide[string, []block]
	var unknown exclusiveSide[Mark, json.RawMessage]
	errValues := errors.Join(decodeIfPresent(r.Change.Before, &before), decodeIfPresent(r.Change.After, &after), decodeIfPresent(r.Change.AfterUnknown, &unknown))
	sensitive, errMarks := decodeMarks(r.Change.AfterSensitive)
	if c.Action.Creates() {
		before.Sets = nil
	}
	e := &Exclusive{ZoneID: normalize.ZoneID(after.ZoneID), SensitiveZone: sensitive.ZoneID != None}
	e.Sensitive = markOf(r.Change.BeforeSensitive) != None || markOf(r.Change.AfterSensitive) != None
	var errBefore, errAfter error
	e.Before, errBefore = decodeDrafts(before.Sets, nil)
	e.After, errAfter = decodeDrafts(after.Sets, unknown.Sets)
	if err := errors.Join(errValues, errMarks, errBefore, errAfter); err != nil {
		return fmt.Errorf("in its values, %s", describeTypeError(err))
	}
	c.Exclusive = e
	return nil
}

const (
	keyFields  = changeset.FieldName | changeset.FieldType | changeset.FieldSetID
	dataFields = changeset.FieldRouting | changeset.FieldTTL | changeset.FieldValues | changeset.FieldAlias | changeset.FieldHealthCheck
)

var fieldOfArgument = map[string]changeset.Field{"name": changeset.FieldName, "type": changeset.FieldType, "set_identifier": changeset.FieldSetID}

// decodeDrafts converts resource_record_set blocks. If the list or a whole block is unknown,
// it returns one draft of which nothing is known.
func decodeDrafts(blocks []block, unknown json.RawMessage) ([]changeset.Draft, error) {
	var marks []map[string]Mark
	if markOf(unknown) != None {
		if err := json.Unmarshal(unknown, &marks); err != nil { // so the marks are not by argument
			blocks, marks = nil, []map[string]Mark{{"name": Whole, "type": Whole, "set_identifier": Whole, "ttl": Whole}}
		}
	}
	drafts := make([]changeset.Draft, max(len(blocks), len(marks)))
	for i, b := range blocks {
		set, err := toRecordSet(b)
		if err != nil {
			return nil, err
		}
		drafts[i].Set = set
	}
	for i := range marks {
		for argument, mark := range marks[i] {
			if mark != None {
				drafts[i].Unknown |= cmp.Or(fieldOfArgument[argument], dataFields)
			}
		}
	}
	return drafts, nil
}

func toRecordSet(b block) (set types.ResourceRecordSet, err error) {
	data, err := json.Marshal(withSDKNames(b))
	if err == nil {
		err = json.Unmarshal(data, &set)
	}
	return set, err
}

// withSDKNames gives a block the shape of the SDK's type. Its arguments are the SDK's
// fields in snake case, and each nested structure is a list of one block.
func withSDKNames(b block) block {
	renamed := block{}
	for argument, value := range b {
		list, isList := value.([]any)
		field := strings.ReplaceAll(argument, "_", "")
		if !isList || argument == "resource_records" {
			renamed[field] = value
		} else if len(list) > 0 {
			nested, _ := list[0].(block)
			renamed[field] = withSDKNames(nested)
		}
	}
	return renamed
}
