// Averages temperature around each latitude, month by month, and saves that as netCDF-4.
//
//   javac -cp "$SPARK_HOME/jars/*" ZonalMean.java && jar cf zonal.jar ZonalMean.class
//   spark-submit --jars hyperslab-spark-0.2.0-all.jar --class ZonalMean zonal.jar 'tas_*.nc'
// mean.nc

import static org.apache.spark.sql.functions.avg;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.date_trunc;

import org.apache.spark.sql.SparkSession;

public class ZonalMean {
  public static void main(String[] arguments) {
    SparkSession spark =
        SparkSession.builder().config("spark.sql.session.timeZone", "UTC").getOrCreate();
    spark
        .read()
        .format("hyperslab")
        .option("variables", "tas")
        .load(arguments[0])
        .where("time >= '2000-01-01' and lat between 35 and 60")
        .groupBy(date_trunc("month", col("time")).as("time"), col("lat"))
        .agg(avg("tas").as("tas"))
        .write()
        .format("hyperslab")
        .option("dimensions", "time,lat")
        .mode("overwrite")
        .save(arguments[1]);
  }
}
