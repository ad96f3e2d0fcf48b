resource "aws_route53_health_check" "east" {
  type = "TCP"
  fqdn = "east.example.net"
  port = 443
}

resource "aws_route53_health_check" "west" {
  type = "TCP"
  fqdn = "west.example.net"
  port = 443
}

resource "aws_route53_record" "east" {
  zone_id         = "Z0000000EXAMPLE"
  name            = "www"
  type            = "A"
  ttl             = 300
  records         = ["192.0.2.1"]
  health_check_id = aws_route53_health_check.east.id
  set_identifier  = "east"
  failover_routing_policy {
    type = "PRIMARY"
  }
}

resource "aws_route53_record" "west" {
  zone_id         = "Z0000000EXAMPLE"
  name            = "www"
  type            = "A"
  ttl             = 300
  records         = ["192.0.2.2"]
  health_check_id = aws_route53_health_check.west.id
  set_identifier  = "west"
  failover_routing_policy {
    type = "SECONDARY"
  }
}
