// Lucene: indexes generated articles in memory, then runs term, Boolean, phrase and prefix queries.
// packages: liblucene8-java
// jars: lucene-core-8.7.0.jar
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Random;
import java.util.function.LongSupplier;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.IntPoint;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.PrefixQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;

public final class LuceneSearch implements LongSupplier {
    private static final int ARTICLES = 800;
    private static final int QUERIES = 600;

    /** Common words are far more frequent than rare ones, as in prose. */
    private static String word(Random random) {
        return Integer.toString(1000 + (int) StrictMath.pow(5000, random.nextDouble()) * 7919, 36);
    }

    private static Document article(Random random) {
        StringBuilder body = new StringBuilder();
        for (int i = 0; i < 80; i++) {
            body.append(word(random)).append(i % 12 == 11 ? ". " : " ");
        }
        Document article = new Document();
        article.add(new TextField("title", word(random) + " " + word(random), Field.Store.YES));
        article.add(new TextField("body", body.toString(), Field.Store.NO));
        article.add(new IntPoint("year", 1990 + random.nextInt(35)));
        return article;
    }

    private static Query query(int number, Random random) {
        Query term = new TermQuery(new Term("body", word(random)));
        return switch (number % 5) {
            case 0 -> term;
            case 1 -> new BooleanQuery.Builder().add(term, Occur.SHOULD)
                    .add(new TermQuery(new Term("title", word(random))), Occur.SHOULD).build();
            case 2 -> new BooleanQuery.Builder().add(term, Occur.MUST)
                    .add(IntPoint.newRangeQuery("year", 2000, 2010), Occur.FILTER).build();
            case 3 -> new PhraseQuery(3, "body", word(random), word(random));
            default -> new PrefixQuery(new Term("body", word(random).substring(0, 2)));
        };
    }

    @Override
    public long getAsLong() {
        Random random = new Random(11);
        try (Directory directory = new ByteBuffersDirectory()) {
            try (IndexWriter writer = new IndexWriter(directory, new IndexWriterConfig(new StandardAnalyzer()))) {
                for (int i = 0; i < ARTICLES; i++) {
                    writer.addDocument(article(random));
                }
            }
            try (DirectoryReader reader = DirectoryReader.open(directory)) {
                IndexSearcher searcher = new IndexSearcher(reader);
                long sum = 0;
                for (int i = 0; i < QUERIES; i++) {
                    for (ScoreDoc hit : searcher.search(query(i, random), 3).scoreDocs) {
                        sum = sum * 31 + searcher.doc(hit.doc).get("title").hashCode();
                    }
                }
                return sum;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
