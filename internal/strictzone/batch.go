package strictzone

import (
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
// that do not depend on the zone's records.
func (z *Zone) readChanges(batch types.ChangeBatch) (changes []change, faults faultList) {
	changes = make([]change, 0, len(batch.Changes))
	last := make(map[key]types.ChangeAction, len(batch.Changes))
	for _, c := range batch.Changes {
		sent := c.ResourceRecordSet
		name, err := ListedName(*sent.Name)
		if err != nil {
			faults.add(err.Error())
			continue
		}
		r := z.newRecord(name, *sent)
		changes = append(changes, change{c.Action, sent, r})

		// key-replace is the only way to name a key twice.
		deletes := c.Action == types.ChangeActionDelete
		if before, twice := last[r.key]; twice && (deletes || before != types.ChangeActionDelete) {
			faults.add(fmt.Sprintf("The request contains an invalid set of changes for a resource record set '%s %s'", r.Type, r.Name))
		}
		last[r.key] = c.Action
		if comment, protected := z.Protections[r.Group]; protected {
			faults.add(protectionFault(r, comment))
		}
		if !deletes {
			faults.add(z.ownFault(r))
		}
	}
	return changes, faults
}

func protectionFault(r *record, comment string) string {
	fault := "Tried to change resource record set " + r.String() + " but it is protected"
	if comment != "" {
		fault += ": " + comment
	}
	return fault
}

// sizeFaults enforces limit-elements and limit-chars, counting as dearly as
// open-counting allows.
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
