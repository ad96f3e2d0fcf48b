package changeset_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestCoreLinksNoClientOrFileFormat(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".", "./zonetags").Output()
	if err != nil || !strings.Contains(string(out), "service/route53/types\n") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	if heavy := regexp.MustCompile(`(?m)^(net|net/http|.*service/route53|.*yaml.*|.*miekg.*)$`).FindAllString(string(out), -1); heavy != nil {
		t.Errorf("the planner links %v", heavy)
	}
}
