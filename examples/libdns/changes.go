package route53dns

import (
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/normalize"
)

// This file has libdns's three changes, as functions from the record sets at some names to
// those that should be there. The planner drops a value that is given twice.

type changeFunc func(current []types.ResourceRecordSet, given []value) ([]types.ResourceRecordSet, error)

func appending(current []types.ResourceRecordSet, given []value) ([]types.ResourceRecordSet, error) {
	others, listed, err := splitGroups(current, given)
	if err != nil {
		return nil, err
	}
	// What is listed stays as it is, and with it the TTL.
	index := indexOf(listed)
	there := byMeaning(valuesOf(listed...))
	var fresh []value
	for _, v := range given {
		i, hasSet := index[v.group]
		_, hasValue := there[v.meaning()]
		if !hasSet {
			fresh = append(fresh, v)
		} else if !hasValue {
			listed[i].ResourceRecords = append(listed[i].ResourceRecords, types.ResourceRecord{Value: &v.text})
		}
	}
	return slices.Concat(others, listed, setsOf(fresh)), nil
}

func setting(current []types.ResourceRecordSet, given []value) ([]types.ResourceRecordSet, error) {
	others, listed, err := splitGroups(current, given)
	if err != nil {
		return nil, err
	}
	// A value that stays keeps its text, since libdns does not show where a TXT value is split.
	there := byMeaning(valuesOf(listed...))
	wanted := slices.Clone(given)
	for i, v := range given {
		if same, found := there[v.meaning()]; found {
			wanted[i].text = same.text
		}
	}
	return append(others, setsOf(wanted)...), nil
}

// splitGroups separates the record sets that have the name and type of a given value.
func splitGroups(current []types.ResourceRecordSet, given []value) (others, listed []types.ResourceRecordSet, err error) {
	groups := indexOf(setsOf(given))
	for _, set := range current {
		_, isGiven := groups[groupOf(set)]
		switch {
		case !isGiven:
			others = append(others, set)
		case isInexpressible(set):
			return nil, nil, inexpressible(set)
		default:
			listed = append(listed, set)
		}
	}
	return others, listed, nil
}

func deleting(current []types.ResourceRecordSet, given []value) ([]types.ResourceRecordSet, error) {
	byName := map[normalize.Name][]value{}
	for _, v := range given {
		byName[v.group.Name] = append(byName[v.group.Name], v)
	}
	var kept []types.ResourceRecordSet
	for _, set := range current {
		all, unwanted := matching(set, byName[groupOf(set).Name])
		left := slices.DeleteFunc(valuesOf(set), func(v value) bool { return all || unwanted[v.meaning()] })
		switch {
		case !all && len(left) == len(set.ResourceRecords):
			kept = append(kept, set)
		case isInexpressible(set):
			return nil, inexpressible(set)
		default:
			kept = append(kept, setsOf(left)...)
		}
	}
	return kept, nil
}

// matching returns what the records that are to be deleted at a record set's name match in it.
func matching(set types.ResourceRecordSet, patterns []value) (all bool, some map[meaning]bool) {
	some = map[meaning]bool{}
	for _, p := range patterns {
		otherType := p.group.Type != "" && p.group.Type != set.Type
		otherTTL := p.given.TTL != 0 && (set.TTL == nil || *set.TTL != p.ttl)
		if otherType || otherTTL {
			continue
		}
		if p.given.Data == "" {
			return true, nil
		}
		p.group.Type, p.text = set.Type, textOf(set.Type, p.given.Data)
		some[p.meaning()] = true
	}
	return false, some
}

func isInexpressible(set types.ResourceRecordSet) bool {
	return set.AliasTarget != nil || set.SetIdentifier != nil || set.TrafficPolicyInstanceId != nil
}

func inexpressible(set types.ResourceRecordSet) error {
	return fmt.Errorf("%s is an alias or has a routing policy, which libdns cannot express: change it by other means", groupOf(set))
}
