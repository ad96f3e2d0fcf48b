resource "aws_route53_record" "www" {
  zone_id         = "Z0000000EXAMPLE"
  name            = "www"
  type            = "A"
  ttl             = 300
  records         = ["192.0.2.1"]
  allow_overwrite = true
  lifecycle {
    create_before_destroy = true
  }
  provisioner "local-exec" {
    command = "test ! -e fail"
  }
}
