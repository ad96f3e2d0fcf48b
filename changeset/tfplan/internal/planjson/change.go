package planjson

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/internal/text"
)

// The types of resource whose values are read. A data source's type starts with "data.".
const (
	RecordType      = "aws_route53_record"
	ExclusiveType   = "aws_route53_records_exclusive"
	ZoneType        = "aws_route53_zone"
	ZoneDataType    = "data." + ZoneType
	CertificateType = "aws_acm_certificate"
)

// opaqueTypes write or delete record sets too, but their values are not read.
var opaqueTypes = []string{"aws_route53_traffic_policy_instance", "awscc_route53_record_set", "awscc_route53_hosted_zone"}

// An Action is what Terraform does to the real object.
type Action uint8

// The actions. The zero Action is one that this package does not know.
const (
	Keep Action = iota + 1
	Forget
	Create
	Update
	Delete
	DeleteThenCreate
	CreateThenDelete
	// ReadLate is the action of a data source that is not read until the apply.
	ReadLate
)

var actions = map[string]Action{
	"no-op": Keep, "forget": Forget, "create": Create, "update": Update, "delete": Delete,
	"delete create": DeleteThenCreate, "create delete": CreateThenDelete,
	"forget create": Create, "create forget": Create, "read": ReadLate,
}

// Writes reports whether the action creates or updates an object.
func (a Action) Writes() bool { return a == Create || a == Update || a.Replaces() }

// Destroys reports whether the action deletes an object.
func (a Action) Destroys() bool { return a == Delete || a.Replaces() }

// Creates reports whether the action makes a new object.
func (a Action) Creates() bool { return a == Create || a.Replaces() }

// Changes reports whether the action writes or deletes an object.
func (a Action) Changes() bool { return a.Writes() || a == Delete }

// Replaces reports whether the action deletes one object and creates another.
func (a Action) Replaces() bool { return a == DeleteThenCreate || a == CreateThenDelete }

// A Change is the plan for one object of a resource.
type Change struct {
	Address string
	// MovedFrom is the address that the state has, if that is another.
	MovedFrom string
	// Module is the module instance, or "" for the root.
	Module, Type, Name string
	// Deposed marks an old object that a failed replacement has left beside the current one.
	Deposed bool
	// InState is false for an object that is new, or that this plan imports.
	InState bool
	// ID is the object's in the state. It is empty for a record, which has it in Before, and
	// if any value is sensitive, since an ID can repeat one.
	ID string
	// Triggered marks a replacement by replace_triggered_by.
	Triggered bool
	Action    Action
	// DependsOn is what the state says that the object depends on, without indexes. It is sorted.
	DependsOn []string
	// Before and After are nil for a side with no object, and for all but records.
	Before, After *Attributes
	// ZoneBefore and ZoneAfter are the same for a hosted zone, or the data source of one.
	ZoneBefore, ZoneAfter *HostedZone
	// Exclusive is set if an aws_route53_records_exclusive holds a zone after the plan.
	Exclusive *Exclusive
	// Domains has the names that a certificate will cover, or nil if any is unknown.
	Domains []string
}

// Sides returns a record's values before and after, as far as it has them.
func (c *Change) Sides() []*Attributes {
	return slices.DeleteFunc([]*Attributes{c.Before, c.After}, func(a *Attributes) bool { return a == nil })
}

// DestroysZone reports whether the change deletes a hosted zone.
func (c *Change) DestroysZone() bool { return c.Type == ZoneType && c.Action.Destroys() }

// CreatesZone reports whether the change makes a new hosted zone.
func (c *Change) CreatesZone() bool { return c.Type == ZoneType && c.Action.Creates() }

// ChangesRecordSets reports whether the change can write or delete record sets.
func (c *Change) ChangesRecordSets() bool {
	return (c.Type == RecordType || c.Exclusive != nil || c.IsOpaque()) && c.Action.Changes() || c.DestroysZone()
}

// IsOpaque reports whether the resource holds record sets whose values are not read.
func (c *Change) IsOpaque() bool { return slices.Contains(opaqueTypes, c.Type) }

func (c *Change) canChangeRecordSets() bool {
	return c.Type == RecordType || c.Type == ExclusiveType || c.Type == ZoneType || c.IsOpaque()
}

// NeedsStateMove reports whether "state mv" can carry out the object's move. It takes deposed
// objects along with the current one, and cannot change a resource's type.
func (c *Change) NeedsStateMove() bool {
	return !c.Deposed && strings.Contains("."+c.MovedFrom, "."+c.Type+".")
}

// Resource returns the address without the instance's own index.
func (c *Change) Resource() string {
	if c.Module == "" {
		return c.Type + "." + c.Name
	}
	return c.Module + "." + c.Type + "." + c.Name
}

type resourceChange struct {
	Address         string `json:"address"`
	PreviousAddress string `json:"previous_address"`
	ModuleAddress   string `json:"module_address"`
	Mode            string `json:"mode"`
	Type            string `json:"type"`
	Name            string `json:"name"`
	Deposed         string `json:"deposed"`
	ActionReason    string `json:"action_reason"`
	Change          struct {
		Actions         []string        `json:"actions"`
		Importing       *struct{}       `json:"importing"`
		Before          json.RawMessage `json:"before"`
		After           json.RawMessage `json:"after"`
		AfterUnknown    json.RawMessage `json:"after_unknown"`
		BeforeSensitive json.RawMessage `json:"before_sensitive"`
		AfterSensitive  json.RawMessage `json:"after_sensitive"`
	} `json:"change"`
}

func (r *resourceChange) decode() (*Change, error) {
	if r.Address == "" || r.Type == "" {
		return nil, errors.New("a resource change has no address or no type; " + howToExport)
	}
	c := &Change{
		Address: r.Address, Module: r.ModuleAddress, Type: r.Type, Name: r.Name, Deposed: r.Deposed != "",
		Triggered: r.ActionReason == "replace_by_triggers", Action: actions[strings.Join(r.Change.Actions, " ")],
	}
	if r.Mode == "data" {
		c.Type = "data." + c.Type
	} else {
		c.InState = r.Change.Importing == nil && !slices.Equal(r.Change.Actions, []string{"create"})
	}
	if r.PreviousAddress != r.Address {
		c.MovedFrom = r.PreviousAddress
	}
	if c.Action == 0 && c.canChangeRecordSets() {
		return nil, fmt.Errorf("%s: its action is not one that this version knows", text.Short(r.Address))
	}
	var err error
	switch c.Type {
	case RecordType:
		err = r.addRecord(c)
	case ExclusiveType:
		err = r.addExclusive(c)
	case ZoneType, ZoneDataType:
		err = r.addZone(c)
	case CertificateType:
		c.Domains = r.domains()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", text.Short(r.Address), err)
	}
	if c.InState && c.Type != RecordType {
		c.ID = r.publicID()
	}
	return c, nil
}

func (r *resourceChange) publicID() string {
	var before struct {
		ID string `json:"id"`
	}
	err := decodeIfPresent(r.Change.Before, &before)
	if err != nil || markOf(r.Change.BeforeSensitive) != None {
		return ""
	}
	return before.ID
}

func (r *resourceChange) addRecord(c *Change) error {
	var errBefore, errAfter error
	if c.Action != Create {
		c.Before, errBefore = decodeAttributes(r.Change.Before, nil, r.Change.BeforeSensitive)
	}
	if c.Action != Delete && c.Action != Forget {
		c.After, errAfter = decodeAttributes(r.Change.After, r.Change.AfterUnknown, r.Change.AfterSensitive)
	}
	if errBefore != nil {
		return fmt.Errorf("in its values before, %w", errBefore)
	}
	if errAfter != nil {
		return fmt.Errorf("in its values after, %w", errAfter)
	}
	return nil
}
