package strictzone

import (
	"cmp"
	"fmt"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// A change is one entry of a batch, as sent and in listed form.
type change struct {
	action types.ChangeAction
	sent   *types.ResourceRecordSet
	*record
}

// readChanges puts a well-formed batch in listed form, and returns the faults
// that do not depend on the order of its changes.
func (z *Zone) readChanges(batch types.ChangeBatch) (changes []change, faults faultList) {
	changes = make([]change, 0, len(batch.Changes))
	last := make(map[key]types.ChangeAction, len(batch.Changes))
	for _, c := range batch.Changes {
		sent := c.ResourceRecordSet
		name, fault := readName(sent)
		if fault != "" {
			faults.add(fault)
			continue
		}
		r := z.newRecord(name, z.withCurrentZoneID(*sent))
		changes = append(changes, change{c.Action, sent, r})

		// A DELETE and then a write is the only way to name a key twice.
		deletes := c.Action == types.ChangeActionDelete
		if before, twice := last[r.key]; twice && (deletes || before != types.ChangeActionDelete) {
			faults.add(fmt.Sprintf("The request contains an invalid set of changes for a resource record set '%s %s'", r.Type, r.Name))
		}
		last[r.key] = c.Action
		faults.add(z.protectionFault(c.Action, r))
		if !deletes {
			faults.add(z.ownFault(r))
		}
	}
	return changes, faults
}

// readName returns the listed form of a record set's name, or else a fault in that
// name or in the characters of its alias target.
func readName(set *types.ResourceRecordSet) (name, fault string) {
	fault = asciiFault(*set.Name)
	if set.AliasTarget != nil {
		fault = cmp.Or(fault, asciiFault(*set.AliasTarget.DNSName))
	}
	if fault != "" {
		return "", fault
	}
	return parseName(*set.Name)
}

// protectionFault rejects any change to a protected group but an UPSERT that
// leaves its record set as it is.
func (z *Zone) protectionFault(action types.ChangeAction, r *record) string {
	comment, protected := z.Protections[r.Group]
	if !protected {
		return ""
	}
	old := z.find(r.key)
	if action == types.ChangeActionUpsert && old != nil && r.isEquivalent(old) {
		return ""
	}
	fault := "RRSet with DNS name " + r.Name + ", type " + string(r.Type) + " is protected and cannot be changed."
	if comment != "" {
		fault += ` Protection comment: "` + comment + `".`
	}
	return fault + " Call DeleteResourceRecordSetProtections for this record set before changing it."
}

// sizeFaults enforces limit-elements and limit-chars, using the highest of
// the counts that AWS's documents allow.
func (z *Zone) sizeFaults(changes []change) (faults faultList) {
	elements, chars := 0, 0
	for _, c := range changes {
		e, n := sizeOf(c.sent)
		if c.action == types.ChangeActionUpsert {
			oldE, oldN := 0, 0
			if old := z.find(c.key); old != nil {
				oldE, oldN = sizeOf(&old.set)
			}
			e, n = e+max(e, oldE), n+max(n, oldN)
		}
		elements, chars = elements+e, chars+n
	}
	if elements > z.MaxElements {
		faults.add(fmt.Sprintf("Number of records limit of %d exceeded.", z.MaxElements))
	}
	if chars > z.MaxChars {
		faults.add(fmt.Sprintf("RDATA character limit of %d exceeded.", z.MaxChars))
	}
	return faults
}

func sizeOf(set *types.ResourceRecordSet) (elements, chars int) {
	if set.AliasTarget != nil {
		return 1, utf8.RuneCountInString(aws.ToString(set.AliasTarget.DNSName))
	}
	for _, rr := range set.ResourceRecords {
		chars += utf8.RuneCountInString(aws.ToString(rr.Value))
	}
	return len(set.ResourceRecords), chars
}

// A faultList collects messages. Checks return "" for no fault.
type faultList []string

func (l *faultList) add(fault string) {
	if fault != "" {
		*l = append(*l, fault)
	}
}
