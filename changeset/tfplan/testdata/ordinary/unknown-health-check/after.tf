resource "aws_route53_health_check" "main" {
  type = "TCP"
  fqdn = "main.example.net"
  port = 443
}

resource "aws_route53_record" "main" {
  zone_id         = "Z0000000EXAMPLE"
  name            = "www"
  type            = "A"
  ttl             = 300
  records         = ["192.0.2.1"]
  health_check_id = aws_route53_health_check.main.id
  set_identifier  = "main"
  failover_routing_policy {
    type = "PRIMARY"
  }
}

resource "aws_route53_record" "spare" {
  zone_id        = "Z0000000EXAMPLE"
  name           = "www"
  type           = "A"
  ttl            = 300
  records        = ["192.0.2.2"]
  set_identifier = "spare"
  failover_routing_policy {
    type = "SECONDARY"
  }
}
