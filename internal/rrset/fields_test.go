package rrset_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

// leaves calls visit with a set in which just one field is filled, for each field
// that the SDK's struct reaches.
func leaves(t *testing.T, visit func(path string, s *types.ResourceRecordSet)) {
	var s types.ResourceRecordSet
	var walk func(path string, v reflect.Value)
	walk = func(path string, v reflect.Value) {
		defer v.SetZero()
		switch v.Kind() {
		case reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			walk(path, v.Elem())
			return
		case reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			walk(path, v.Index(0))
			return
		case reflect.Struct:
			for field, value := range v.Fields() {
				if field.IsExported() {
					walk(path+"."+field.Name, value)
				}
			}
			return
		case reflect.String:
			v.SetString("7")
		case reflect.Bool:
			v.SetBool(true)
		case reflect.Int32, reflect.Int64:
			v.SetInt(7)
		default:
			t.Fatalf("%s has the new kind %s", path, v.Kind())
		}
		visit(path, &s)
	}
	walk("", reflect.ValueOf(&s).Elem())
}

func sharesMemory(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Pointer:
		return !a.IsNil() && (a.Pointer() == b.Pointer() || sharesMemory(a.Elem(), b.Elem()))
	case reflect.Slice:
		return a.Len() > 0 && (a.Pointer() == b.Pointer() || sharesMemory(a.Index(0), b.Index(0)))
	case reflect.Struct:
		for i := range a.NumField() {
			if sharesMemory(a.Field(i), b.Field(i)) {
				return true
			}
		}
	}
	return false
}

func TestEveryFieldOfTheSDKIsCovered(t *testing.T) {
	count := 0
	leaves(t, func(path string, s *types.ResourceRecordSet) {
		count++
		if c := rrset.Clone(s); !reflect.DeepEqual(c, s) || sharesMemory(reflect.ValueOf(s), reflect.ValueOf(c)) {
			t.Errorf("Clone does not copy %s", path)
		}
		var back rrset.JSON
		if err := json.Unmarshal([]byte(zt.Show(*s)), &back); err != nil || !reflect.DeepEqual(back.Set(), s) {
			t.Errorf("JSON loses %s: %v", path, err)
		}
		var without types.ResourceRecordSet
		if s.AliasTarget != nil {
			without.AliasTarget = &types.AliasTarget{}
		}
		if normalize.Equal(*s, without) {
			t.Errorf("Equal overlooks %s", path)
		}
		if !normalize.Equal(normalize.Canonical(*s), *s) {
			t.Errorf("Canonical loses %s", path)
		}
	})
	if count != 26 {
		t.Errorf("a set has %d fields; teach package policy and changeset's fields the new ones, then update this count", count)
	}
}
