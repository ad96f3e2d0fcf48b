package route53dns

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/libdns/libdns"

	"github.com/r53plan/r53plan/normalize"
)

// A value is one record. Route 53 has one record set for all those of a name and type.
type value struct {
	group normalize.Key // with no set identifier
	ttl   int64
	text  string    // in Route 53's form
	given libdns.RR // if it is the caller's
}

// A meaning is equal for two values that libdns takes for one record, the TTL aside.
type meaning struct {
	group normalize.Key
	data  string
}

func (v value) meaning() meaning {
	canonical, err := normalize.Value(v.group.Type, v.text)
	if err != nil {
		return meaning{v.group, v.text} // The planner rejects it.
	}
	return meaning{v.group, dataOf(v.group.Type, canonical)}
}

func byMeaning(values []value) map[meaning]value {
	index := make(map[meaning]value, len(values))
	for _, v := range values {
		index[v.meaning()] = v
	}
	return index
}

// distinct returns the first value of each meaning.
func distinct(values []value) []value {
	seen := map[meaning]bool{}
	var first []value
	for _, v := range values {
		m := v.meaning()
		if !seen[m] {
			first = append(first, v)
		}
		seen[m] = true
	}
	return first
}

// difference returns the values of a that b lacks. Either may be nil.
func difference(a, b *types.ResourceRecordSet) []value {
	switch {
	case a == nil:
		return nil
	case b == nil:
		return valuesOf(*a)
	}
	inB := byMeaning(valuesOf(*b))
	return slices.DeleteFunc(valuesOf(*a), func(v value) bool {
		_, found := inB[v.meaning()]
		return found
	})
}

func valuesOf(sets ...types.ResourceRecordSet) []value {
	var values []value
	for _, set := range sets {
		group := groupOf(set)
		for _, r := range set.ResourceRecords {
			values = append(values, value{group: group, ttl: aws.ToInt64(set.TTL), text: aws.ToString(r.Value)})
		}
	}
	return values
}

// setsOf gathers values into record sets. Each gets its lowest TTL, as in RFC 2181.
func setsOf(values []value) []types.ResourceRecordSet {
	var sets []types.ResourceRecordSet
	index := map[normalize.Key]int{}
	for _, v := range values {
		i, exists := index[v.group]
		if !exists {
			i = len(sets)
			index[v.group] = i
			sets = append(sets, types.ResourceRecordSet{Name: new(v.group.Name.String()), Type: v.group.Type, TTL: &v.ttl})
		}
		sets[i].TTL = new(min(*sets[i].TTL, v.ttl))
		sets[i].ResourceRecords = append(sets[i].ResourceRecords, types.ResourceRecord{Value: &v.text})
	}
	return sets
}

func indexOf(sets []types.ResourceRecordSet) map[normalize.Key]int {
	index := make(map[normalize.Key]int, len(sets))
	for i, set := range sets {
		index[groupOf(set)] = i
	}
	return index
}

func groupOf(set types.ResourceRecordSet) normalize.Key {
	key, _ := normalize.KeyOf(set) // Route 53 has listed the name, or it has been parsed.
	return normalize.Key{Name: key.Name, Type: key.Type}
}
