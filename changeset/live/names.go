package live

import (
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

type nameSet map[normalize.Name]bool

func namesOf(keys ...[]normalize.Key) nameSet {
	names := nameSet{}
	for _, list := range keys {
		for _, k := range list {
			names[k.Name] = true
		}
	}
	return names
}

func namesChanged(steps []plan.Step) nameSet {
	names := make(nameSet, len(steps))
	for _, s := range steps {
		names[s.Key.Name] = true
	}
	return names
}

func parseNames(texts []string) (nameSet, error) {
	names := make(nameSet, len(texts))
	for _, s := range texts {
		name, err := normalize.ParseName(s)
		if err != nil {
			return nil, err
		}
		names[name] = true
	}
	return names, nil
}

// texts returns the names as [changeset.Tie] takes them.
func (names nameSet) texts() []string {
	texts := make([]string, 0, len(names))
	for name := range names {
		texts = append(texts, name.String())
	}
	return texts
}

// nameFrom returns the zero Name for an invalid one, which the planner reports.
func nameFrom(s *string) normalize.Name {
	name, _ := normalize.ParseName(rrset.Get(s))
	return name
}

// keyOf returns a key with no name if the set's is invalid.
func keyOf(set *types.ResourceRecordSet) normalize.Key {
	key, _ := normalize.KeyOf(*set)
	return key
}
