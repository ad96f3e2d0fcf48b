terraform {
  required_providers {
    r53plan = { source = "example.com/r53plan/r53plan" }
  }
}

variable "endpoint" {
  default = "http://127.0.0.1:8053"
}

variable "policy" {
  description = "failover or latency"
  default     = "failover"
}

provider "r53plan" {
  endpoint     = var.endpoint
  default_ttl  = 300
  default_tags = { team = "web" }
}

resource "r53plan_zone" "main" {
  name = "example.org"
  tags = { stage = "demo" }
}

# Two resources, neither of which can change its policy without the other.
resource "r53plan_record" "www" {
  for_each = { us-east-1 = "PRIMARY", eu-west-1 = "SECONDARY" }

  zone_id        = r53plan_zone.main.id
  name           = "www.example.org"
  type           = "A"
  set_identifier = each.key
  alias          = { name = "web-1.${each.key}.elb.amazonaws.com", evaluate_target_health = true }
  routing = {
    failover = var.policy == "failover" ? each.value : null
    region   = var.policy == "latency" ? each.key : null
  }
}

resource "r53plan_records" "mail" {
  zone_id = r53plan_zone.main.id
  records = [
    { name = "example.org", type = "MX", values = ["10 mail.example.org"] },
    { name = "example.org", type = "TXT", values = ["v=spf1 mx -all"] },
    { name = "mail.example.org", type = "A", values = ["192.0.2.25"] },
  ]
}
