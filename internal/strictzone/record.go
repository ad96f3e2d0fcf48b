package strictzone

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// A Group identifies the record sets of one name, in listed form, and one type.
type Group struct {
	Name string
	Type types.RRType
}

// Compare orders groups as ListResourceRecordSets does.
func (g Group) Compare(h Group) int {
	return cmp.Or(strings.Compare(sortKey(g.Name), sortKey(h.Name)), cmp.Compare(g.Type, h.Type))
}

type key struct {
	Group
	setID string
}

// String gives the key as the service's messages do.
func (k key) String() string {
	text := "[name='" + k.Name + "', type='" + string(k.Type) + "'"
	if k.setID != "" {
		text += ", set-identifier='" + k.setID + "'"
	}
	return text + "]"
}

// A record is a record set as it is listed. Once stored it never changes.
type record struct {
	key
	set    types.ResourceRecordSet
	policy policy
	// target is where an in-zone alias points, and otherwise zero.
	target Group
}

func (z *Zone) newRecord(name string, set types.ResourceRecordSet) *record {
	r := &record{key: key{Group{name, set.Type}, aws.ToString(set.SetIdentifier)}, set: Clone(set)}
	r.set.Name = &name
	if len(set.ResourceRecords) == 0 {
		r.set.ResourceRecords = nil
	}
	r.policy, _ = policyOf(&set)
	if alias := r.set.AliasTarget; alias != nil {
		if target, fault := parseName(aws.ToString(alias.DNSName)); fault == "" {
			alias.DNSName = &target // Route 53 lists a target in this form
			if aws.ToString(alias.HostedZoneId) == z.id {
				r.target = Group{target, set.Type}
			}
		}
	}
	return r
}

func (r *record) isAlias() bool       { return r.set.AliasTarget != nil }
func (r *record) isInZoneAlias() bool { return r.target != Group{} }

// subject opens a message about the record.
func (r *record) subject() string {
	text := "RRSet with DNS name " + r.Name + ", type " + string(r.Type)
	if r.setID != "" {
		text += ", SetIdentifier " + r.setID
	}
	return text
}

func (r *record) notPermitted(why string) string {
	return "RRSet of type " + string(r.Type) + " with DNS name " + r.Name + " is not permitted " + why
}

// restates reports whether r, as a DELETE gave it, repeats a stored record
// (delete-exact). Names may be in an equivalent form, and values in another
// order. Nothing else is known to be allowed to differ.
func (z *Zone) restates(r, stored *record) bool {
	set := z.withCurrentZoneID(stored.set)
	set.ResourceRecords = r.set.ResourceRecords
	return reflect.DeepEqual(r.set, set) && slices.Equal(r.sortedValues(), stored.sortedValues())
}

// withCurrentZoneID returns set with a legacy zone ID replaced (elb-legacy-zone).
func (z *Zone) withCurrentZoneID(set types.ResourceRecordSet) types.ResourceRecordSet {
	if set.AliasTarget == nil || set.AliasTarget.HostedZoneId == nil {
		return set
	}
	alias := *set.AliasTarget
	alias.HostedZoneId = new(z.CurrentZoneID(*alias.HostedZoneId))
	set.AliasTarget = &alias
	return set
}

// isEquivalent reports whether r differs from old at most in trailing dots, IPv6
// form and the order of values (value-equivalent-noop).
func (r *record) isEquivalent(old *record) bool {
	set := r.set
	set.ResourceRecords = old.set.ResourceRecords
	return reflect.DeepEqual(set, old.set) && slices.Equal(r.plainValues(), old.plainValues())
}

func (r *record) sortedValues() []string {
	values := make([]string, len(r.set.ResourceRecords))
	for i, rr := range r.set.ResourceRecords {
		values[i] = aws.ToString(rr.Value)
	}
	slices.Sort(values)
	return values
}

func (r *record) plainValues() []string {
	values := r.sortedValues()
	for i, value := range values {
		values[i] = plainValue(r.Type, value)
	}
	slices.Sort(values)
	return values
}
