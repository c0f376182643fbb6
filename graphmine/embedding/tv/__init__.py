"""The total-variability system of Karam, Campbell and Dehak (2011), section 2."""
