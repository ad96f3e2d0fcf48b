resource "aws_route53_record" "www" {
  zone_id = "/hostedzone/Z0000000EXAMPLE"
  name    = "www.example.com"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}
