package graph

import (
	"slices"
	"testing"
)

func TestComponents(t *testing.T) {
	for _, c := range []struct {
		why   string
		edges []Edge
		want  []int32
	}{
		{"no edges", nil, []int32{0, 1, 2, 3}},
		{"edges lead to lower numbers", []Edge{{0, 1}, {1, 2}, {3, 0}}, []int32{2, 1, 0, 3}},
		{"a cycle is one", []Edge{{0, 1}, {1, 2}, {2, 0}, {2, 3}, {3, 3}}, []int32{1, 1, 1, 0}},
		{"two paths are no cycle", []Edge{{0, 1}, {0, 2}, {1, 3}, {2, 3}}, []int32{3, 1, 2, 0}},
	} {
		of, count := New(4, c.edges).Components()
		if !slices.Equal(of, c.want) || count != int(slices.Max(c.want))+1 {
			t.Errorf("%s: got %v, %d", c.why, of, count)
		}
	}
}

func TestEdgesKeepTheirOrder(t *testing.T) {
	if got := New(3, []Edge{{1, 2}, {0, 1}}, []Edge{{1, 0}}).Next(1); !slices.Equal(got, []int32{2, 0}) {
		t.Errorf("got %v", got)
	}
}
